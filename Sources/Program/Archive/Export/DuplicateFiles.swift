import SatchelCore

/// The files of a phone's submission that came only with its duplicate, through another device.
///
/// The ledger says that a report is a duplicate, and not of which. So the two are matched as the
/// depot matched them: by a revision of each with the same instance and answers.
struct DuplicateFiles {
  private struct Copy {
    /// Its place among the duplicates, by the time of their arrival.
    let order: Int
    let revision: ReportOperation
    let files: [Photo]
  }

  private let db: ArchiveReadTransaction
  private let history: History
  private var byInstance: [String: [Copy]] = [:]

  init(in history: History, _ db: ArchiveReadTransaction) throws {
    self.db = db
    self.history = history
    for (order, line) in try db.duplicateHeads(of: history).enumerated() {
      guard let head = try? ReportOperation(line: line) else { continue }
      for revision in try revisions(upTo: head) {
        guard let instance = revision.submission?.instanceID else { continue }
        let copy = Copy(order: order, revision: revision, files: head.photos.withoutSubmission)
        byInstance[instance, default: []].append(copy)
      }
    }
  }

  func files(beside head: ReportOperation) throws -> [Photo] {
    guard head.isFromPhone, !byInstance.isEmpty else { return [] }
    let copies = try revisions(upTo: head).flatMap { revision -> [Copy] in
      let sameInstance = revision.submission.flatMap { byInstance[$0.instanceID] } ?? []
      return sameInstance.filter {
        $0.revision.formID == revision.formID && $0.revision.payload == revision.payload
      }
    }
    return copies.sorted { $0.order < $1.order }.flatMap(\.files)
  }

  private func revisions(upTo head: ReportOperation) throws -> [ReportOperation] {
    head.base == nil ? [head] : try db.operations(of: head.reportID, in: history)
  }
}
