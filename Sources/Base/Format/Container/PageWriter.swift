import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// A line on its way into a section.
package struct PageLine: Sendable {
  let section: Section
  let bytes: Bytes
  /// In base64, with its line feed.
  let signature: Bytes

  package init(_ bytes: Bytes, signature: Signature? = nil, in section: Section) {
    self.section = section
    self.bytes = bytes
    self.signature = signature.map { Bytes($0.base64 + "\n") } ?? []
  }

  package init(_ record: some JSONRepresentable, in section: Section) {
    self.init(record.json.line, in: section)
  }
}

/// Gathers lines into pages.
package final class PageWriter {
  /// Far below the limit, so that damage costs little and memory stays small.
  package static let targetPageBytes = 1 << 20

  private struct OpenPage {
    var number = 1
    var lines = Bytes()
    var signatures = Bytes()
  }

  private struct Page {
    let section: Section
    let entry: Manifest.Member
    /// Its bytes, or with a spool where they lie in it.
    let content: Bytes
    let range: Range<Int>?
  }

  private let spool: Spool?
  private var open: [Section: OpenPage] = [:]
  private var pages: [Page] = []
  /// At most what the lines so far add to an archive.
  package private(set) var archiveBytes = 0

  /// With no spool the pages stay in memory, as a locked device needs.
  package init(spool: Spool? = nil) { self.spool = spool }

  /// At most how much `archiveBytes` would grow by this line.
  package func cost(of line: PageLine) -> Int {
    let newMembers = continuesPage(line) ? 0 : line.signature.isEmpty ? 1 : 2
    return line.bytes.count + line.signature.count + newMembers * ContainerSize.bytesAroundMember
  }

  package func add(_ line: PageLine) throws {
    archiveBytes += cost(of: line)
    if !continuesPage(line) { try endPage(of: line.section) }
    open[line.section, default: OpenPage()].lines += line.bytes
    open[line.section, default: OpenPage()].signatures += line.signature
  }

  package func add(_ line: Bytes, signature: Signature? = nil, to section: Section) throws {
    try add(PageLine(line, signature: signature, in: section))
  }

  package func add(_ record: some JSONRepresentable, to section: Section) throws {
    try add(PageLine(record, in: section))
  }

  /// The pages, section by section.
  package func finish() throws -> [OutboundMember] {
    try Section.allCases.forEach(endPage)
    let spooled = try spool?.finish()
    let ordered = Section.allCases.flatMap { section in pages.filter { $0.section == section } }
    return ordered.map { page in
      OutboundMember(name: page.entry.name, size: page.entry.size, sha256: page.entry.sha256) {
        guard let spooled, let range = page.range else { return MemorySource(page.content) }
        return SourceSlice(of: spooled, range)
      }
    }
  }

  private func continuesPage(_ line: PageLine) -> Bool {
    let size = open[line.section]?.lines.count ?? 0
    return size > 0 && size + line.bytes.count <= Self.targetPageBytes
  }

  private func endPage(of section: Section) throws {
    guard let page = open[section], !page.lines.isEmpty else { return }
    open[section] = OpenPage(number: page.number + 1)
    for (content, suffix) in [(page.lines, "jsonl"), (page.signatures, "sigs")]
    where !content.isEmpty {
      try Limit.pageBytes.check(content.count)
      let entry = Manifest.Member(
        name: "\(section.rawValue)/\(page.number.padded(4)).\(suffix)", size: content.count,
        sha256: Digest(of: content))
      let range = try spool.map { try content.withUnsafeBytes($0.append) }
      pages.append(
        Page(section: section, entry: entry, content: range == nil ? content : [], range: range))
    }
  }
}
