import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelPlatform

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
          tr("\"\(text.abridged(to: 60))\" is not \(expected). Nothing was changed."),
          hint: tr("Go back, and correct it."))
      }
      return value
    }
  }

  func number(_ name: String) throws -> Int? {
    try value(name, expecting: tr("a whole number")) {
      Int(typed: $0).flatMap { $0 < 1_000_000_000 ? $0 : nil }
    }
  }

  func day(_ name: String) throws -> CalendarDay? {
    try value(name, expecting: tr("a date such as 2027-03-04"), CalendarDay.init(typed:))
  }

  /// The meaning of the button or choice that was posted.
  func choice<Value>(_ name: String, among meanings: [String: Value]) throws -> Value {
    guard let value = try value(name, expecting: tr("one of the choices"), { meanings[$0] }) else {
      throw SatchelError.invalid(
        tr("No choice was made. Nothing was changed."), hint: tr("Go back, and choose."))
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
        tr("The page did not say which version it showed. Nothing was changed."),
        hint: tr("Open the report again."))
    }
    return revision
  }

  func require(_ name: String) throws -> String {
    guard let value = filled(name) else {
      throw SatchelError.invalid(
        tr("The \(Self.title(ofField: name)) is missing."), hint: tr("Go back, and fill it in."))
    }
    return value
  }

  /// Of those that a person fills in.
  private static func title(ofField name: String) -> String {
    ["name": tr("name"), "reason": tr("reason"), "account": tr("account"), "code": tr("code")][name]
      ?? name
  }

  /// What its field `back` names, if that is one of these pages.
  var pageToReturnTo: String {
    let address = self["back"] ?? ""
    let isOwn =
      address.prefix { $0 != "?" }.allSatisfy { $0.isLetter || $0 == "-" }
      && address.utf8.allSatisfy { (33..<127).contains($0) }
    return isOwn && !address.isEmpty ? address : "./"
  }

  func cookies(named name: String) -> [String] {
    (headers["cookie"] ?? "").split(separator: ";").map(\.trimmed).filter {
      $0.hasPrefix("\(name)=")
    }.map { String($0.dropFirst(name.count + 1)) }
  }

  /// Only a file that is on offer can be chosen, so a page cannot name any other.
  func offered(_ name: String, among paths: [Path]) throws -> Path {
    guard let path = paths.first(where: { $0.description == self[name] }) else {
      throw SatchelError(
        .mediumMissing, tr("That file is no longer on a stick."),
        hint: tr("Plug it in, go back and choose it."))
    }
    return path
  }

  /// Nil if both its fields are left empty.
  func newPassphrase() throws -> String? {
    let passphrase = self["passphrase"] ?? ""
    guard passphrase.isIdentical(with: self["again"] ?? "") else {
      throw SatchelError.invalid(
        tr("The two passphrases differ. Nothing was changed."), hint: tr("Try again."))
    }
    return passphrase.isEmpty ? nil : passphrase
  }
}
