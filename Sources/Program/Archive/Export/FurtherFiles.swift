import SatchelCore
import SatchelDepot

/// The files that are in no operation of their report: those that an app sent afterwards, and those of a
/// phone's submission that came only with its duplicate, through another device.
///
/// The ledger says that a report is a duplicate, and not of which. So the two are matched as the depot
/// matches them: by the same instance and answers, in a version of one and on the way to the other's head.
struct FurtherFiles: Sendable {
  private struct Copy {
    /// Its place among the duplicates, by the time of their arrival.
    let order: Int
    let form: String
    let answers: Digest?
    let files: [Photo]
  }

  private let uploads: [ReportID: [Photo]]
  private var copiesByInstance: [String: [Copy]] = [:]
  private var held = Set<Digest>()

  init(in history: History, _ db: ArchiveReadTransaction) throws {
    uploads = try db.uploads(in: history)
    for (order, line) in try db.duplicateHeads(of: history).enumerated() {
      guard let head = try? ReportOperation(line: line), !head.photos.withoutSubmission.isEmpty
      else { continue }
      let others = head.base == nil ? [:] : try db.operations(of: head.reportID, in: history)
      for version in head.descent(among: others) {
        guard let (submission, answers) = version.submitted else { continue }
        let copy = Copy(
          order: order, form: version.formID, answers: answers, files: head.photos.withoutSubmission
        )
        copiesByInstance[submission.instanceID, default: []].append(copy)
      }
    }
    let named = uploads.values.joined() + copiesByInstance.values.joined().flatMap(\.files)
    held = try db.heldFiles(among: named.map(\.sha256), in: history)
  }

  /// - Parameter versions: All of one report's operations.
  func files(beside versions: [ReportOperation]) -> [RowSource.File] {
    let copies = versions.flatMap { version -> [Copy] in
      guard let alike = version.submission.flatMap({ copiesByInstance[$0.instanceID] }) else {
        return []
      }
      let answers = version.submitted?.answers
      return alike.filter { $0.form == version.formID && $0.answers == answers }
    }
    let uploaded = versions.first.flatMap { uploads[$0.reportID] } ?? []
    return (uploaded + copies.sorted(on: \.order).flatMap(\.files)).map {
      ($0, held.contains($0.sha256))
    }
  }
}
