import SatchelCore

/// A request. Its body is there only once its head has been let in.
struct Request: Sendable {
  let method: String
  let path: String
  /// By lower-case name.
  let headers: [String: String]
  private(set) var parameters: [(name: String, value: String)]
  private(set) var body: any SharedSource = MemorySource([])

  init(method: String, path: String, headers: [String: String], query: [(String, String)]) {
    (self.method, self.path, self.headers, parameters) = (method, path, headers, query)
  }

  /// Zero if it is sent in chunks.
  var announcedSize: Int { headers["content-length"].map { Int($0) ?? .max } ?? 0 }

  /// The last part of the path. Pages are all in one folder, so that links can be relative.
  var page: String {
    String(path[path.index(after: path.lastIndex(of: "/") ?? path.startIndex)...])
  }

  subscript(name: String) -> String? { parameters.first { $0.name == name }?.value }

  func all(_ name: String) -> [String] { parameters.filter { $0.name == name }.map(\.value) }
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
    try value(name, expecting: "a whole number") { $0.utf8.count <= 9 ? Int(digits: $0.utf8) : nil }
  }

  func day(_ name: String) throws -> CalendarDay? {
    try value(name, expecting: "a date such as 2027-03-04", CalendarDay.init)
  }

  /// The meaning of the button or choice that was posted.
  func choice<Value>(_ name: String, among meanings: [String: Value]) throws -> Value {
    guard let value = try value(name, expecting: "one of the choices", { meanings[$0] }) else {
      throw SatchelError.invalid(
        "No choice was made. Nothing was changed.", hint: "Go back, and choose.")
    }
    return value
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

  mutating func receive(_ body: any SharedSource) { self.body = body }

  /// Takes the fields of a posted form as parameters.
  mutating func readForm() throws {
    guard headers["content-type"]?.hasPrefix("application/x-www-form-urlencoded") == true else {
      return
    }
    for pair in try body.allBytes().split(separator: 38) {
      let parts = pair.split(separator: 61, maxSplits: 1, omittingEmptySubsequences: false).map(
        Self.decoded)
      parameters.append((parts[0], parts.count > 1 ? parts[1] : ""))
    }
  }

  private static func decoded(_ text: ArraySlice<UInt8>) -> String {
    var (bytes, rest) = (Bytes(), text)
    while let byte = rest.popFirst() {
      let escaped = byte == 37 ? Hex.decode(Bytes(rest.prefix(2)).text.lowercased())?.first : nil
      bytes.append(escaped ?? (byte == 43 ? 32 : byte))
      if escaped != nil { rest = rest.dropFirst(2) }
    }
    return bytes.text
  }
}

/// A relative address with its query escaped. A nil value is left out.
func link(_ page: String, _ query: KeyValuePairs<String, (any CustomStringConvertible)?> = [:])
  -> String
{
  let pairs = query.compactMap { name, value in
    value.map { "\(name)=\($0.description.percentEncoded)" }
  }
  return pairs.isEmpty ? page : "\(page)?\(pairs.joined(separator: "&"))"
}
