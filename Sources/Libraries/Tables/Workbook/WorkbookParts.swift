import SatchelCore
import SatchelStorage

/// The XML files inside a workbook's zip. They find each other by their relationships, since
/// programs name them as they like.
struct WorkbookParts {
  struct Relationship {
    let id: String
    /// The last word of its type, such as `styles`.
    let kind: String
    let part: String
  }

  private var parts: [String: Bytes] = [:]

  init(_ bytes: Bytes) throws {
    do { try unzip(bytes) } catch let error as SatchelError where error.code == .fileDamaged {
      throw SatchelError.invalid(
        tr("The workbook is damaged or cut off."), hint: tr("Save it again."))
    }
  }

  func has(_ part: String) -> Bool { parts[part] != nil }

  func read(_ part: String, _ handle: (XMLReader.Event) throws -> Void) throws {
    let broken = SatchelError.invalid(
      tr("The workbook is damaged."),
      hint: tr("Open it in a spreadsheet program, and save it again."))
    if let xml = parts[part] { try XMLReader.read(xml, ifBroken: broken, handle) }
  }

  /// - Parameter part: Empty for the whole package.
  func relationships(of part: String) throws -> [Relationship] {
    let steps = part.split(separator: "/")
    let folder = Array(steps.dropLast())
    var found: [Relationship] = []
    try read((folder + ["_rels", "\(steps.last ?? "").rels"]).joined(separator: "/")) { event in
      guard case .start("Relationship", let attribute) = event, let target = attribute("Target")
      else { return }
      found.append(
        Relationship(
          id: attribute("Id") ?? "",
          kind: String(attribute("Type")?.split(separator: "/").last ?? ""),
          part: Self.name(target, from: target.hasPrefix("/") ? [] : folder)))
    }
    return found
  }

  private static func name(_ path: String, from folder: [Substring] = []) -> String {
    let steps = path.lowercased().split(whereSeparator: "/\\".contains).filter { $0 != "." }
    return steps.reduce(folder) { $1 == ".." ? $0.dropLast() : $0 + [$1] }.joined(separator: "/")
  }

  private mutating func unzip(_ bytes: Bytes) throws {
    let archive = try ArchiveReader(MemorySource(bytes), isZip: true)
    let buffer = Buffer(capacity: 1 << 16)
    var total = 0
    while let entry = try archive.next() {
      let name = Self.name(entry.name)
      guard name.hasSuffix(".xml") || name.hasSuffix(".rels") else { continue }
      try Limit.workbookBytes.check(min(max(0, entry.size), 1 << 40) + total)
      var content = Bytes()
      repeat {
        buffer.count = try archive.read(into: buffer.space)
        total += buffer.count
        try Limit.workbookBytes.check(total)
        content += buffer.filled
      } while buffer.count > 0
      parts[name] = content
    }
  }
}
