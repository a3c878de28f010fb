import SatchelCore
import SatchelDepot
import SatchelPlatform
import Testing

extension Scratch {
  /// A workbook made by openpyxl. `script` is Python that fills `book`, whose first sheet is `sheet`.
  func workbook(_ script: String, named name: String = "book.xlsx") throws -> Bytes {
    _ = try runPython(
      "import datetime, openpyxl\nbook = openpyxl.Workbook(); sheet = book.active\n\(script)\nbook.save('\(name)'); print(0)"
    )
    return try (path / name).bytes
  }

  /// Runs Python, which prints JSON.
  func runPython(_ script: String, at source: SourceLocation = #_sourceLocation) throws -> JSONValue
  {
    let result = try run(["\(python)", "-"], input: Bytes(script))
    try #require(result.status == 0, "\(result.errors)", sourceLocation: source)
    return try result.json
  }
}
