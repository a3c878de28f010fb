import SatchelCore
import SatchelTables

extension XMLElement {
  package init(parsing xml: Bytes) throws {
    var open = [XMLElement(name: "", attributes: [])]
    var count = 0
    var broken: SatchelError { Self.fault(of: xml) }
    try XMLReader.read(xml, ifBroken: broken) { event in
      switch event {
      case .start(let name, let attributes):
        count += 1
        try Limit.xmlElements.check(count)
        try Limit.xmlDepth.check(open.count)
        open.append(XMLElement(name: name, attributes: attributes.all()))
      case .text(let text): open[open.count - 1].content.append(.text(text))
      case .end:
        let element = open.removeLast()
        open[open.count - 1].content.append(.element(element))
      }
    }
    guard let root = open[0].elements.first else { throw broken }
    self = root
  }

  private static func fault(of xml: Bytes) -> SatchelError {
    do { _ = try xml.savedText() } catch {
      return SatchelError(error).restated(remedy: .advice(tr("Save it again as UTF-8.")))
    }
    return .invalid(
      tr("It is not well-formed XML, or it has a DOCTYPE."),
      hint: tr("Save it again from the program that made it."))
  }
}
