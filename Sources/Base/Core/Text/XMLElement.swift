/// An element with all that is in it. Names come without their namespaces.
package struct XMLElement: Sendable {
  package enum Content: Sendable {
    case text(String)
    case element(XMLElement)
  }

  package let name: String
  package let attributes: [(name: String, value: String)]
  package var content: [Content] = []

  package init(name: String, attributes: [(name: String, value: String)]) {
    self.name = name
    self.attributes = attributes
  }

  package var elements: [XMLElement] {
    content.compactMap { if case .element(let element) = $0 { element } else { nil } }
  }

  package var text: String {
    if content.count == 1, case .text(let text) = content[0] { return text }
    return content.reduce("") { if case .text(let text) = $1 { $0 + text } else { $0 } }
  }

  package subscript(attribute: String) -> String? {
    attributes.first { $0.name == attribute }?.value
  }

  package func all(_ name: String) -> [XMLElement] {
    content.compactMap {
      if case .element(let element) = $0, element.name == name { element } else { nil }
    }
  }
  package func first(_ name: String) -> XMLElement? {
    for case .element(let element) in content where element.name == name { return element }
    return nil
  }
}
