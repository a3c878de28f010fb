/// How to read a date such as 03/04/2027.
public enum DateOrder: String, Sendable {
  /// The third of April.
  case dayFirst = "dmy"
  /// The fourth of March.
  case monthFirst = "mdy"
}
