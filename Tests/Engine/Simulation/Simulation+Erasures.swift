import SatchelCore
import SatchelPlatform

@testable import SatchelDepot
@testable import SatchelDevice
@testable import TestSupport

extension Simulation {
  func eraseReport() throws {
    var filter = ReportFilter()
    filter.includesUnaccepted = true
    guard let report = random.pick(try depot.reports.all(filter)) else { return }
    try require(depot.erase(report.id).warnings.isEmpty, "an erasure was not finished")
  }

  /// Notes what the depot has erased by now. Such a report may be lost, and no other.
  func noteErasures() throws {
    try depot.store.read { db in
      try db.forEachErasure {
        everErased.insert($0.reportID)
        erasedInstances.formUnion(try $0.notice().instances)
      }
    }
    for operation in written.values where everErased.contains(operation.reportID) {
      if let assignment = operation.assignmentID { everVoid.insert(assignment) }
    }
  }

  /// A copy of an erased submission goes with it, even one that a restored depot has forgotten, and
  /// so do the later versions of that copy.
  func wasErased(_ id: OperationID) -> Bool {
    guard let operation = written[id] else { return false }
    let descent = sequence(first: operation) { $0.base.flatMap { self.written[$0.id] } }
    let versions = held[id] == nil ? Array(descent) : [operation]
    return everErased.contains(operation.reportID)
      || versions.contains {
        !erasedInstances.isDisjoint(with: $0.submission?.instanceHashes ?? [])
      }
  }

  func wasErasedByThief(_ id: OperationID) -> Bool {
    written[id].map { thief?.erased.contains($0.reportID) == true } == true
  }

  func checkErasedRows(in folder: Path) throws {
    let secrets = try depot.store.read { try $0.erasedRows() }.map(Self.secret(ofRow:))
    let files = secrets.isEmpty ? [] : try world.scratch.files(in: folder, holding: secrets)
    try require(files.isEmpty, "an erased row of the plan is still in \(files)")
  }

  /// Once all is level, what either side has erased is gone from both. Each operation is looked for
  /// by its salt.
  func checkErasures() throws {
    var accounts: [ReportID: String] = [:]
    try depot.store.read { db in try db.forEachErasure { accounts[$0.reportID] = $0.account } }
    for device in inspectors.map(\.device) {
      for id in everErased
      where try device.store.read({ try $0.isErased(id) }) != (accounts[id] == device.account) {
        try require(false, "the two sides differ on whether \(id) is erased")
      }
    }
    for folder in inspectors.map(\.device.folder) + [depot.folder] {
      try checkErasedRows(in: folder)
    }
    let erased = written.values.filter { accounts[$0.reportID] != nil }
    guard !erased.isEmpty else { return }
    for folder in inspectors.map(\.device.folder) + [depot.folder] {
      let files = try world.scratch.files(in: folder, holding: erased.compactMap(\.salt))
      try require(files.isEmpty, "an erased operation is still in \(files)")
    }
    let kept = Set(
      written.values.filter { accounts[$0.reportID] == nil }.flatMap(\.photos).map(\.sha256))
    for hash in erased.flatMap(\.photos).map(\.sha256) where !kept.contains(hash) {
      try require(
        !depot.photos.contains(hash), "the erased photo \(hash.short) is still at the depot")
    }
  }
}
