import SatchelCore
import SatchelCrypto
import SatchelPlatform

extension ContainerReader {
  /// One page: the positions in the manifest of its lines and, if it has them, its signatures.
  package struct Page: Sendable {
    package let lines: Int
    package let signatures: Int?
  }

  package func pages(of section: Section) -> [Page] {
    let members = manifest.members.enumerated().filter {
      $0.element.name.hasPrefix(section.rawValue + "/")
    }
    let positions = Dictionary(members.map { ($0.element.name, $0.offset) }) { first, _ in first }
    return members.filter { $0.element.name.hasSuffix(".jsonl") }.map {
      Page(lines: $0.offset, signatures: positions[$0.element.name.dropLast(5) + "sigs"])
    }
  }

  /// A line that lacks a signature gets an empty one, which never verifies.
  package func signedLines(on page: Page) throws -> [SignedLine] {
    let cursor = cursor()
    let lines = try cursor.bytes(ofMember: page.lines).lines()
    let signatures = try page.signatures.map { try cursor.bytes(ofMember: $0).lines() } ?? []
    return lines.enumerated().map { index, line in
      let text = index < signatures.count ? signatures[index] : []
      return SignedLine(
        line: line,
        signature: Signature(base64: Bytes(text.dropLast(text.last == .lineFeed ? 1 : 0))))
    }
  }

  package func forEachLine(in section: Section, _ body: (Bytes) throws -> Void) throws {
    for page in pages(of: section) {
      try cursor().bytes(ofMember: page.lines).lines().forEach(body)
    }
  }

  package func forEachRecord<Record: JSONConvertible>(
    in section: Section, _ body: (Record) throws -> Void
  ) throws {
    try forEachLine(in: section) { try body(Record(json: JSONValue(parsing: $0))) }
  }
}
