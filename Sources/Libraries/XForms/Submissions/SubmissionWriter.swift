import SatchelCore

extension XFormLogic {
  package func submission(of operation: ReportOperation, as name: SubmissionName) throws -> Bytes {
    let filling = try load(operation.content, FillingContext(of: operation), for: .recalling)
    let audit = filling.root.node(at: ["meta", "audit"])
    audit?.given = operation.photos.first(where: \.isAuditLog)?.name.json
    filling.noteBaseVersions(of: operation.entities)
    var writer = SubmissionWriter(evaluator: filling.evaluator, name: name)
    writer.write(filling.root)
    return writer.xml
  }
}

/// Writes signed answers as JavaRosa would: nothing for what was not asked, and an empty element for
/// what was not answered.
private struct SubmissionWriter {
  let evaluator: Evaluator
  let name: SubmissionName
  private(set) var xml = Bytes("<?xml version='1.0' encoding='UTF-8' ?>")

  init(evaluator: Evaluator, name: SubmissionName) {
    self.evaluator = evaluator
    self.name = name
  }

  mutating func write(_ node: AnswerNode) {
    let field = node.field
    let isRoot = node === evaluator.root
    let isMeta = field.name == "meta" && node.parent === evaluator.root
    open(field.name, attributes: node.children.filter(\.field.isAttribute))
    if let answer = evaluator.storedAnswer(of: node) { write(text: AnswerType.text(of: answer)) }
    if isMeta { writeName() }
    for child in node.children where !child.field.isAttribute {
      let isName = isMeta && ["instanceID", "deprecatedID"].contains(child.field.name)
      if !isName, isWritten(child) { write(child) }
    }
    if isRoot, field["meta"] == nil {
      open("meta")
      writeName()
      close("meta")
    }
    close(field.name)
  }

  /// An entry that is left out would move those after it.
  private func isWritten(_ node: AnswerNode) -> Bool {
    node.field.isRepeat || node.contains { $0.given != nil } || evaluator.isRelevant(node)
  }

  private mutating func writeName() {
    for case (let key, let id?) in [
      ("instanceID", name.instanceID), ("deprecatedID", name.deprecatedID),
    ] {
      open(key)
      write(text: id)
      close(key)
    }
  }

  private mutating func open(_ element: String, attributes: [AnswerNode] = []) {
    xml += "<\(element)".utf8
    for attribute in attributes where attribute.field.name != "@template" {
      xml += " \(attribute.field.name.dropFirst())=\"".utf8
      write(text: attribute.given?.plainText ?? "")
      xml += "\"".utf8
    }
    xml += ">".utf8
  }

  private mutating func close(_ element: String) { xml += "</\(element)>".utf8 }

  private mutating func write(text: String) {
    for byte in text.utf8 {
      switch Unicode.Scalar(byte) {
      case "\0": xml += "\u{fffd}".utf8
      case "\n": xml.append(byte)
      case "\u{1}"..<" ", "\"", "&", "<", ">": xml += "&#\(byte);".utf8
      default: xml.append(byte)
      }
    }
  }
}
