internal import CXML2
import SatchelCore
import SatchelPlatform

/// Walks an XML text with libxml2. It loads nothing from outside, and refuses a document type, so
/// that there are no entities to expand.
package enum XMLReader {
  /// They can be asked for only during the call that brings them.
  package struct Attributes {
    fileprivate let reader: OpaquePointer

    func callAsFunction(_ name: String) -> String? {
      defer { xmlTextReaderMoveToElement(reader) }
      while xmlTextReaderMoveToNextAttribute(reader) == 1 {
        if string(xmlTextReaderConstLocalName(reader)) == name {
          return string(xmlTextReaderConstValue(reader))
        }
      }
      return nil
    }

    /// Without the declarations of namespaces.
    package func all() -> [(name: String, value: String)] {
      defer { xmlTextReaderMoveToElement(reader) }
      var all: [(name: String, value: String)] = []
      while xmlTextReaderMoveToNextAttribute(reader) == 1 {
        guard xmlTextReaderIsNamespaceDecl(reader) != 1 else { continue }
        all.append(
          (string(xmlTextReaderConstLocalName(reader)), string(xmlTextReaderConstValue(reader))))
      }
      return all
    }
  }

  package enum Event {
    case start(String, Attributes)
    case text(String)
    case end(String)
  }

  private static let isReady: Void = xmlInitParser()

  /// Names come without their namespaces, which differ between kinds of workbook.
  package static func read(
    _ xml: Bytes, ifBroken broken: @autoclosure () -> SatchelError, _ handle: (Event) throws -> Void
  ) throws {
    _ = isReady
    try xml.withUnsafeBytes { text in
      // By itself libxml2 refuses a text of over 10 MB. That also guards against entities, so it is
      // lifted only where there can be none.
      let isPlain =
        xml.count > 10_000_000 && !xml.prefix(4).contains(0)
        && xml.firstIndex(of: Bytes("<!DOCTYPE")) == nil
      let options =
        (isPlain ? XML_PARSE_HUGE.rawValue : 0) | XML_PARSE_NONET.rawValue
        | XML_PARSE_NOERROR.rawValue | XML_PARSE_NOWARNING.rawValue
      guard
        let reader = xmlReaderForMemory(
          text.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(text.count), nil, nil,
          Int32(options))
      else { throw broken() }
      defer { xmlFreeTextReader(reader) }
      // Otherwise faults of encoding are printed.
      xmlSetStructuredErrorFunc(nil) { _, _ in }
      while case let status = xmlTextReaderRead(reader), status != 0 {
        guard status == 1 else { throw broken() }
        var name: String { string(xmlTextReaderConstLocalName(reader)) }
        switch xmlReaderTypes(UInt32(max(0, xmlTextReaderNodeType(reader)))) {
        case XML_READER_TYPE_ELEMENT:
          let name = name
          try handle(.start(name, Attributes(reader: reader)))
          if xmlTextReaderIsEmptyElement(reader) == 1 { try handle(.end(name)) }
        case XML_READER_TYPE_END_ELEMENT: try handle(.end(name))
        case XML_READER_TYPE_TEXT, XML_READER_TYPE_CDATA, XML_READER_TYPE_WHITESPACE,
          XML_READER_TYPE_SIGNIFICANT_WHITESPACE:
          try handle(.text(string(xmlTextReaderConstValue(reader))))
        case XML_READER_TYPE_DOCUMENT_TYPE, XML_READER_TYPE_ENTITY_REFERENCE: throw broken()
        default: break
        }
      }
    }
  }

  private static func string(_ pointer: UnsafePointer<xmlChar>?) -> String {
    pointer.map { String(cString: $0) } ?? ""
  }
}
