import SatchelCore
import SatchelTables

/// An element with all that is in it. Names come without their namespaces.
package struct XMLElement: Sendable {
  enum Content: Sendable {
    case text(String)
    case element(XMLElement)
  }

  package let name: String
  let attributes: [(name: String, value: String)]
  private(set) var content: [Content] = []

  private init(name: String, attributes: [(name: String, value: String)]) {
    self.name = name
    self.attributes = attributes
  }

  package init(parsing xml: Bytes) throws {
    var open = [XMLElement(name: "", attributes: [])]
    var count = 0
    let broken = SatchelError.invalid(
      tr("It is not well-formed XML, or it has a DOCTYPE."),
      hint: tr("Save it again from the program that made it."))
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

  package var elements: [XMLElement] {
    content.compactMap { if case .element(let element) = $0 { element } else { nil } }
  }

  package var text: String {
    content.reduce("") { if case .text(let text) = $1 { $0 + text } else { $0 } }
  }

  subscript(attribute: String) -> String? { attributes.first { $0.name == attribute }?.value }

  func all(_ name: String) -> [XMLElement] { elements.filter { $0.name == name } }
  func first(_ name: String) -> XMLElement? { elements.first { $0.name == name } }
}
