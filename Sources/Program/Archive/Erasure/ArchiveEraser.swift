import SatchelCore
import SatchelFormat

/// Carries out a depot's erasures on the archive's records, within one transaction (H8).
/// `ArchiveScrubber` then clears the files.
struct ArchiveEraser {
  let db: ArchiveWriteTransaction
  let history: History

  /// Returns how many of the entries' erasures were new.
  func carryOut(_ entries: some Sequence<LedgerLine>) throws -> Int {
    let notices = entries.lazy.filter { $0.kind == "erasure" }.flatMap(\.records)
    guard notices.contains(where: { _ in true }) else { return 0 }
    var erased = try db.erasedReports(atDepot: history.depot)
    let countBefore = erased.count
    var photos = Set<Digest>()
    for notice in notices {
      guard let report = notice.report, erased.insert(report).inserted else { continue }
      photos.formUnion(try db.erase(report, notice: notice.hash, by: history))
    }
    try letGo(of: photos)
    return erased.count - countBefore
  }

  /// Keeps each photo that another report or a form still names.
  func letGo(of candidates: Set<Digest>) throws {
    guard !candidates.isEmpty else { return }
    let states = try db.states(of: candidates, atDepot: history.depot)
    let photos = Set(states.filter { $0.state != .erased }.map(\.hash))
    guard !photos.isEmpty else { return }
    let named = try db.reports(naming: photos, atDepot: history.depot).map(\.hash)
    let formFiles = try db.publishedForms(atDepot: history.depot).flatMap { $0.source?.files ?? [] }
    let unused = photos.subtracting(named).subtracting(formFiles.map(\.sha256))
    try db.markErased(unused.sorted(), atDepot: history.depot)
  }
}
