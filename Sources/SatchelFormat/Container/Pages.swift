import SatchelCore
import SatchelCrypto
import SatchelStorage

/// An operation's line, exactly as it was signed, with its signature.
package struct SignedLine: Sendable {
  package let line: Bytes
  package let signature: Signature

  package init(line: Bytes, signature: Signature) {
    self.line = line
    self.signature = signature
  }
}

/// A run of pages in a container: `verdicts/0001.jsonl`, `verdicts/0002.jsonl` and so on.
package enum Section: String, Sendable {
  case operations, settings, forms, assignments, removals, heads, uploads, verdicts, holdings, team
}

/// Gathers lines into pages. A section's lines must be added together.
package final class PageWriter {
  /// Far below the limit, so that damage costs little and memory stays small.
  package static let targetPageBytes = 1 << 20

  private let spool: Spool?
  private var pages: [(member: OutboundMember, range: Range<Int>?)] = []
  private var section = Section.operations
  private var (number, lines, signatures) = (0, Bytes(), Bytes())

  /// With no spool the pages stay in memory, as a locked device needs.
  package init(spool: Spool? = nil) { self.spool = spool }

  package func add(_ line: Bytes, signature: Signature? = nil, to section: Section) throws {
    if section != self.section || lines.count + line.count > Self.targetPageBytes { try endPage() }
    if section != self.section { (self.section, number) = (section, 0) }
    lines += line
    if let signature {
      signatures += signature.base64.utf8
      signatures.append(10)
    }
  }

  package func add(_ record: some JSONRepresentable, to section: Section) throws {
    try add(record.json.line, to: section)
  }

  package func finish() throws -> [OutboundMember] {
    try endPage()
    guard let source = try spool?.finish() else { return pages.map(\.member) }
    return pages.map { member, range in
      OutboundMember(name: member.entry.name, size: member.entry.size, sha256: member.entry.sha256)
      {
        SourceSlice(of: source, range ?? 0..<0)
      }
    }
  }

  private func endPage() throws {
    guard !lines.isEmpty else { return }
    number += 1
    for (content, suffix) in [(lines, "jsonl"), (signatures, "sigs")] where !content.isEmpty {
      try Limit.pageBytes.check(content.count)
      let name = "\(section.rawValue)/\(number.padded(4)).\(suffix)"
      guard let spool else {
        pages.append((OutboundMember(name: name, content: content), nil))
        continue
      }
      let member = OutboundMember(name: name, size: content.count, sha256: Digest(of: content)) {
        MemorySource([])
      }
      pages.append((member, try content.withUnsafeBytes(spool.append)))
    }
    (lines, signatures) = ([], [])
  }
}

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
        line: line, signature: Signature(base64: Bytes(text.dropLast(text.last == 10 ? 1 : 0))))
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
