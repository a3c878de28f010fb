/// The one form of a list that laptops and phones both read: UTF-8, with commas.
package enum ListText {
  package static func line(_ cells: [String]) -> Bytes {
    var line = Bytes()
    for (index, cell) in cells.enumerated() {
      if index > 0 { line.append(UInt8(ascii: ",")) }
      line += quoted(cell).utf8
    }
    // A line with nothing on it would be no row.
    if cells == [""] { line += "\"\"".utf8 }
    line.append(.lineFeed)
    return line
  }

  /// What Collect makes of a heading when `pulldata()` or `search()` reads the list. It does not open a
  /// form if that makes two of a list's headings the same.
  package static func collectsName(for heading: String) -> String {
    let kept = heading.trimmed.unicodeScalars.map {
      $0.isASCII && ($0.properties.isAlphabetic || Character($0).isNumber) ? Character($0) : "_"
    }
    return String(kept).lowercased()
  }

  private static func quoted(_ cell: String) -> String {
    cell.utf8.contains(where: needsQuotes)
      ? "\"\(cell.replacing("\"", with: "\"\""))\"" : cell
  }

  private static func needsQuotes(_ byte: UInt8) -> Bool {
    switch Unicode.Scalar(byte) {
    case ",", ";", "\t", "\"", "\r", "\n": true
    default: false
    }
  }
}
