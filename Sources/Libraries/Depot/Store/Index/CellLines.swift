import SatchelCore
import SatchelCrypto

/// A report's cells as the index stores them. Each is a line: its question's key, and then its JSON.
/// They can so be sorted into columns with none of them parsed.
struct CellLines: Sendable {
  private static let keyLength = 10

  private(set) var bytes: Bytes = [.lineFeed]

  /// Short, however long the question's name is.
  static func key(of field: String) -> String {
    String(Digest(of: Bytes(field)).description.prefix(keyLength))
  }

  /// Stands in for a question's name, for the number of a repeat's entries.
  static func counter(of table: String) -> String { "#\(table)" }

  mutating func add(_ cell: AnswerCell, under key: String) {
    bytes += key.utf8
    cell.json.append(to: &bytes)
    bytes.append(.lineFeed)
  }

  var lines: [ArraySlice<UInt8>] { bytes.split(separator: .lineFeed) }

  static func parts(of line: ArraySlice<UInt8>) -> (key: ArraySlice<UInt8>, json: ArraySlice<UInt8>)
  {
    (line.prefix(keyLength), line.dropFirst(keyLength))
  }

  func cell(of field: String) -> AnswerCell? {
    guard let start = bytes.firstIndex(of: Bytes("\n\(Self.key(of: field))")) else { return nil }
    let json = bytes[(start + 1 + Self.keyLength)...].prefix { $0 != .lineFeed }
    return (try? JSONValue(parsing: Bytes(json))).map(AnswerCell.init(json:))
  }
}
