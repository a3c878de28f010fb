import SatchelCore
import SatchelFormat

/// What the archive can use from one shipment: all that its new entries name, and whatever earlier
/// ones left wanting. Anything else in the file is passed over.
struct Needs: Sendable {
  struct Key: Hashable {
    let kind: NamedRecord.Kind
    let hash: Digest
  }

  /// The most that a receipt asks for at once.
  static let mostWanted = 100_000

  private(set) var records: [Key: NamedRecord] = [:]
  /// With the position of an entry that names each.
  private(set) var files: [Digest: Int] = [:]
  /// Those that were wanted before.
  let lateRecords: Set<Digest>
  let lateFiles: Set<Digest>
  let erasedReports: Set<ReportID>
  private let erasedVersions: Set<Digest>

  /// - Parameter offered: The files that the shipment has.
  init(
    of entries: ArraySlice<LedgerLine>, offered: [Digest], in history: History,
    _ db: ArchiveReadTransaction
  ) throws {
    let wantedRecords = try db.wantedRecords(of: history, limit: Self.mostWanted)
    let wantedFiles = try db.files(offered, in: history).filter { $0.state == .wanted }
    lateRecords = Set(wantedRecords.map(\.hash))
    lateFiles = Set(wantedFiles.map(\.hash))
    erasedReports = try db.erasedReports(atDepot: history.depot)
    erasedVersions = try db.erasedVersions(atDepot: history.depot)
    for file in wantedFiles { files[file.hash] = file.position }
    records.reserveCapacity(entries.count)
    for record in wantedRecords + entries.flatMap(\.records) {
      let key = Key(kind: record.kind, hash: record.hash)
      if record.kind == .file {
        files[record.hash] = files[record.hash] ?? record.position
      } else if records[key] == nil {
        records[key] = record
      }
    }
  }

  /// Nil if the line is of no use.
  func naming(_ line: Bytes, as kind: NamedRecord.Kind) -> NamedRecord? {
    records.isEmpty ? nil : records[Key(kind: kind, hash: kind.hash(of: line))]
  }

  /// A restored depot can ship a report that it had erased. Only the notice of that is kept.
  func isErased(_ record: NamedRecord) -> Bool {
    erasedVersions.contains(record.hash)
      || (record.kind != .erasure && record.report.map(erasedReports.contains) == true)
  }

  /// The ledger does not name a form's media. The form does.
  mutating func addFiles(of form: CheckedRecord) {
    guard case .form(let published) = form.content else { return }
    for file in published.source?.files ?? [] {
      files[file.sha256] = files[file.sha256] ?? form.named.position
    }
  }
}
