/// The one form of a list that laptops and phones both read: UTF-8, with commas.
package enum ListText {
  package static func line(_ cells: [String]) -> Bytes {
    // A line with nothing on it would be no row.
    Bytes((cells == [""] ? "\"\"" : cells.map(quoted).joined(separator: ",")) + "\n")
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
    cell.utf8.contains(where: ",;\t\"\r\n".utf8.contains)
      ? "\"\(cell.replacing("\"", with: "\"\""))\"" : cell
  }
}
