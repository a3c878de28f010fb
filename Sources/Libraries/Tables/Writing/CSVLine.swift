import SatchelCore

/// Writes rows as RFC 4180.
package struct CSVLine: Sendable {
  /// With CRLF, and with nothing that could run as a formula.
  package static let forSpreadsheets = Self(isForSpreadsheets: true)
  /// With LF, and every value exactly as it is.
  package static let forPrograms = Self(isForSpreadsheets: false)

  private let isForSpreadsheets: Bool

  package func append(_ values: some Sequence<JSONValue>, to text: inout Bytes) {
    var isFirst = true
    for value in values {
      if !isFirst { text.append(UInt8(ascii: ",")) }
      isFirst = false
      switch value {
      case .null: break
      case .number(let number): text += number.literal.utf8
      case .string(var string): string.withUTF8 { append(field: $0, to: &text) }
      default: value.compact.withUnsafeBufferPointer { append(field: $0, to: &text) }
      }
    }
    if isForSpreadsheets { text.append(.carriageReturn) }
    text.append(.lineFeed)
  }

  private func append(field: UnsafeBufferPointer<UInt8>, to text: inout Bytes) {
    let quote = UInt8(ascii: "\"")
    let isQuoted = needsQuotes(field)
    if isQuoted { text.append(quote) }
    if isForSpreadsheets, Self.couldRun(field) { text.append(UInt8(ascii: "'")) }
    guard isQuoted else { return text.append(contentsOf: field) }
    var start = 0
    for index in field.indices where field[index] == quote {
      // The quote ends one stretch and starts the next, and so is doubled.
      text += UnsafeBufferPointer(rebasing: field[start...index])
      start = index
    }
    text += UnsafeBufferPointer(rebasing: field[start...])
    text.append(quote)
  }

  private func needsQuotes(_ field: UnsafeBufferPointer<UInt8>) -> Bool {
    let space = UInt8(ascii: " ")
    if isForSpreadsheets, field.first == space || field.last == space { return true }
    return field.contains { byte in
      byte < space || byte == UInt8(ascii: "\"") || byte == UInt8(ascii: ",")
        || (isForSpreadsheets && byte == UInt8(ascii: ";"))
    }
  }

  /// A spreadsheet would take it for a formula. A number below zero is none.
  private static func couldRun(_ field: UnsafeBufferPointer<UInt8>) -> Bool {
    switch field.first.map({ Unicode.Scalar($0) }) {
    case "=", "+", "@", "\t", "\r": return true
    case "-":
      let isPlain = field.allSatisfy { $0.isDigit || "-+.eE".utf8.contains($0) }
      return !isPlain || Double(String(decoding: field, as: UTF8.self)) == nil
    default: return false
    }
  }
}
