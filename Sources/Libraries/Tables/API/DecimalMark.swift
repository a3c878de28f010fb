/// What stands before the fraction of a number, which settles one such as `1.200`.
public enum DecimalMark: String, Sendable {
  /// `1.200` is a little over one, and `1,200` over a thousand.
  case point
  /// `1,200` is a little over one, and `1.200` over a thousand.
  case comma
}
