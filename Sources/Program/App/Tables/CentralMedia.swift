import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import SatchelTables

/// The files of ODK's zip: each under the name that it was sent with, and the audit logs joined into one.
struct CentralMedia {
  /// What is not as the reports have it.
  struct Names: Sendable {
    var damaged = Set<Digest>()
    /// Those whose own name another file has, or that cannot be a file's.
    var changed: [Photo.Identity: String] = [:]
  }

  private struct Found: Sendable {
    var files: [(photo: Photo, depot: String?)] = []
    var auditLines = Bytes()
    var damaged: [(photo: Photo, report: ReportID)] = []
  }

  private static let auditColumns = [
    "event", "node", "start", "end", "latitude", "longitude", "accuracy", "old-value", "new-value",
    "user", "change-reason",
  ]
  /// A longer one stays a file of its own.
  private static let longestAuditLog = 50_000_000

  let auditLog: Spool
  private(set) var names = Names()
  private(set) var warnings: [Warning] = []
  /// By their names in lower case, as Windows compares them.
  private var written: [String: Photo.Identity] = [:]

  init(auditLog: Spool) { self.auditLog = auditLog }

  var hasAuditLog: Bool { auditLog.size > 0 }

  mutating func write(from rows: any ReportRows, to archive: ArchiveWriter) throws {
    let storages = rows.storages
    try rows.gather(into: Found()) { found, row in
      guard let storage = storages[row.depot] else { return }
      for photo in row.files.filter({ $0.path != nil }).map(\.photo) {
        if storage.condition(of: photo.sha256) != .whole {
          found.damaged.append((photo, row.id))
        } else if let lines = try Self.auditLines(in: photo, of: row, storage) {
          found.auditLines += lines
        } else {
          found.files.append((photo, row.depot))
        }
      }
    } consume: { found in
      for (photo, report) in found.damaged {
        names.damaged.insert(photo.sha256)
        warnings.append(.damaged(photo, of: report))
      }
      try add(auditLines: found.auditLines)
      for (photo, depot) in found.files {
        guard let name = newName(for: photo), let content = try storages[depot]?.open(photo.sha256)
        else { continue }
        try archive.begin("media/\(name)", size: content.size)
        try content.stream(to: archive.write)
      }
    }
  }

  /// Nil if it is there already.
  private mutating func newName(for photo: Photo) -> String? {
    var name = photo.name.asFileName
    if let other = written[name.lowercased()], other != photo.identity {
      name = photo.distinctName.asFileName
    }
    if name != photo.name { names.changed[photo.identity] = name }
    return written.updateValue(photo.identity, forKey: name.lowercased()) == nil ? name : nil
  }

  private func add(auditLines lines: Bytes) throws {
    guard !lines.isEmpty else { return }
    var text = Bytes()
    // Not translated: this goes into a file.
    if !hasAuditLog {
      CSVLine.forPrograms.append((["instance ID"] + Self.auditColumns).map(\.json), to: &text)
    }
    try auditLog.append(text + lines)
  }

  /// Nil unless it is an audit log that can be read.
  private static func auditLines(in photo: Photo, of row: ReportRow, _ storage: any PhotoStorage)
    throws -> Bytes?
  {
    guard photo.isAuditLog,
      photo.size <= longestAuditLog
    else { return nil }
    let text = try storage.open(photo.sha256).allBytes().withoutByteOrderMark
    var positions: [Int?]?
    var lines = Bytes()
    do {
      try DelimitedText.forEachRow(inList: text) { cells in
        guard let positions else {
          positions = auditColumns.map(cells.map(\.trimmed).firstIndex)
          return
        }
        guard cells.contains(where: { !$0.isEmpty }) else { return }
        let values = positions.map {
          $0.flatMap { cells.indices.contains($0) ? cells[$0] : nil } ?? ""
        }
        CSVLine.forPrograms.append(([row.centralKey] + values).map(\.json), to: &lines)
      }
    } catch { return nil }
    return positions?[0] == nil ? nil : lines
  }
}

extension ReportRow {
  var centralKey: String { origin.instanceID ?? "uuid:\(id)" }
}
