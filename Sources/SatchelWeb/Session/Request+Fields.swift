import SatchelCore
import SatchelDepot
import SatchelHTTP

/// What a page's links and forms send.
extension Request {
  /// The last part of the path. Pages are all in one folder, so that links can be relative.
  var page: String {
    String(path[path.index(after: path.lastIndex(of: "/") ?? path.startIndex)...])
  }

  func filled(_ name: String) -> String? {
    self[name].flatMap { $0.trimmed.isEmpty ? nil : $0.trimmed }
  }
  /// Nil if it is missing or blank. A value that cannot be read is an error, never a default.
  func value<Value>(_ name: String, expecting expected: String, _ read: (String) -> Value?) throws
    -> Value?
  {
    try filled(name).map { text in
      guard let value = read(text) else {
        throw SatchelError.invalid(
          "\"\(text.abridged(to: 60))\" is not \(expected). Nothing was changed.",
          hint: "Go back, and correct it.")
      }
      return value
    }
  }

  func number(_ name: String) throws -> Int? {
    try value(name, expecting: "a whole number") {
      Int(typed: $0).flatMap { $0 < 1_000_000_000 ? $0 : nil }
    }
  }

  func day(_ name: String) throws -> CalendarDay? {
    try value(name, expecting: "a date such as 2027-03-04", CalendarDay.init(typed:))
  }

  /// The meaning of the button or choice that was posted.
  func choice<Value>(_ name: String, among meanings: [String: Value]) throws -> Value {
    guard let value = try value(name, expecting: "one of the choices", { meanings[$0] }) else {
      throw SatchelError.invalid(
        "No choice was made. Nothing was changed.", hint: "Go back, and choose.")
    }
    return value
  }

  /// Whether the depot's side was chosen for a row of a comparison.
  func keepsHead(inRow index: Int) throws -> Bool {
    try choice("f\(index)", among: ["mine": false, "theirs": true])
  }

  /// The revision that the page showed, or 0 for none.
  func shownRevision() throws -> Int {
    guard let revision = try number("head") else {
      throw SatchelError.invalid(
        "The page did not say which version it showed. Nothing was changed.",
        hint: "Open the report again.")
    }
    return revision
  }

  func require(_ name: String) throws -> String {
    guard let value = filled(name) else {
      throw SatchelError.invalid("The \(name) is missing.", hint: "Go back, and fill it in.")
    }
    return value
  }

}
