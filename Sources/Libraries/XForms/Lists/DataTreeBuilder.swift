import SatchelCore

/// Makes a `DataTree`, node by node in document order.
struct DataTreeBuilder {
  private var records = [DataTree.Record(name: -1, parent: 0, end: 0, textStart: 0)]
  private var texts = Bytes()
  private var names: [String: Int32] = [:]
  private var current = 0
  var isTable = false
  var hasShapesThatCollectRefuses = false

  mutating func number(for name: String) -> Int32 {
    if let number = names[name] { return number }
    names[name] = Int32(names.count)
    return Int32(names.count - 1)
  }

  mutating func open(_ name: String, text: String = "") throws {
    try open(number(for: name), text: text)
  }

  mutating func open(_ name: Int32, text: String = "") throws {
    try Limit.listValues.check(records.count)
    records.append(
      DataTree.Record(name: name, parent: Int32(current), end: 0, textStart: Int32(texts.count)))
    texts += text.utf8
    current = records.count - 1
  }

  mutating func close() {
    records[current].end = Int32(records.count)
    current = Int(records[current].parent)
  }

  mutating func add(_ name: String, text: String) throws {
    try open(name, text: text)
    close()
  }

  mutating func add(_ element: XMLElement) throws {
    try open(element.name, text: element.elements.isEmpty ? element.text.trimmed : "")
    for (name, value) in element.attributes { try add("@" + name, text: value) }
    for child in element.elements { try add(child) }
    close()
  }

  mutating func finish() throws -> DataTree {
    if records.count == 1 { try open("root") }
    while current != 0 { close() }
    close()
    // It comes after the document's end, so that no walk meets it.
    let blank = isTable ? records.count : nil
    if isTable {
      records.append(DataTree.Record(name: -1, parent: 0, end: 0, textStart: Int32(texts.count)))
    }
    return DataTree(
      records: records, texts: texts, names: names, blank: blank,
      hasShapesThatCollectRefuses: hasShapesThatCollectRefuses)
  }
}
