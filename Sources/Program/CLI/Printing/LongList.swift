import SatchelCore
import SatchelPlatform
import SatchelProcess

/// A list that is printed as it is read, so that its length costs no memory.
struct LongList<Item: JSONRepresentable> {
  /// Goes through the items. It gives the same ones each time.
  typealias Pass = (_ visit: (Item) throws -> Void) throws -> Void

  private static var itemsInWrite: Int { 500 }

  /// What one item is called.
  let noun: String
  /// Of the list in the JSON, if that is not the noun's plural.
  var key: String?
  let headings: [String]
  let cells: (Item) -> [String]

  func print(_ pass: Pass, for call: Invocation) throws -> Outcome {
    // The first pass meets any damage, so that half a list is never printed.
    var columns = Columns()
    columns.fit(headings)
    let asJSON = call.has(.json)
    try pass { if !asJSON { columns.fit(cells($0)) } }
    do {
      try asJSON ? printJSON(pass) : printTable(pass, columns, isQuiet: call.has(.quiet))
    } catch is LostOutput {
      Screen.warn(Warning(.ioError, "Standard output is closed or full, so the list is cut off."))
      return Outcome(.null, status: 3) { _ in }
    }
    return .alreadyPrinted
  }

  private func printJSON(_ pass: Pass) throws {
    var pending = Bytes("{\"\(key ?? noun + "s")\":[")
    var count = 0
    try pass { item in
      if count > 0 { pending += ",".utf8 }
      pending += item.json.line.dropLast()
      count += 1
      guard count.isMultiple(of: Self.itemsInWrite) else { return }
      guard Terminal.output.write(pending) else { throw LostOutput() }
      pending = []
    }
    guard Terminal.output.write(pending + "]}\n".utf8) else { throw LostOutput() }
  }

  private func printTable(_ pass: Pass, _ columns: Columns, isQuiet: Bool) throws {
    let screen = Screen(.output, isQuiet: isQuiet)
    var count = 0
    try pass { item in
      if count == 0 { screen.line(columns.align(headings), isBold: true) }
      screen.line(columns.align(cells(item)))
      count += 1
      if count.isMultiple(of: Self.itemsInWrite), !screen.flush() { throw LostOutput() }
    }
    screen.summary("\(count.counted(noun)).")
    guard screen.flush() else { throw LostOutput() }
  }
}

private struct LostOutput: Error {}
