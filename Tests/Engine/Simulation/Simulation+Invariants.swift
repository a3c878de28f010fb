import SatchelCore
import SatchelCrypto

@testable import SatchelDepot
@testable import SatchelDevice
@testable import TestSupport

extension Simulation {
  func depotOperations() throws -> [OperationID: (hash: Digest, revision: Int?)] {
    let rows = try depot.store.read { db in
      try db.reader.all("SELECT id, line, revision FROM operations") { row in
        let line: Bytes = try row.get("line")
        return (
          try row.get("id") as OperationID,
          (hash: Digest(of: line), revision: try row.optional("revision") as Int?)
        )
      }
    }
    return Dictionary(uniqueKeysWithValues: rows)
  }

  func checkInvariants() throws {
    let now = try depotOperations()
    try noteErasures()
    for (id, old) in held where !wasErased(id) {
      try require(
        now[id]?.hash == old.hash && now[id]?.revision == old.revision ?? now[id]?.revision,
        "the depot lost or changed \(id)")
    }
    for (id, new) in now where held[id]?.hash == nil || held[id]?.revision != new.revision {
      try require(signed[id] == new.hash, "the depot holds bytes for \(id) that nobody signed")
      if let revision = new.revision { try checkSuccession(of: id, revision: revision) }
    }
    held = now
    try checkReviews()
    try listing?.checkInvariants(self)
    try thief?.checkInvariants(self)
    try depot.store.read { db in
      try db.reader.forEach("SELECT assignment FROM reports WHERE head AND assignment NOT NULL") {
        everDone.insert(try $0.get("assignment"))
      }
    }
    for inspector in inspectors {
      try check(inspector)
      try checkDone(on: inspector)
    }
  }

  /// Short of a void, done stays done whatever is cleared or moved, and nothing else is called done.
  private func checkDone(on inspector: Inspector) throws {
    let done = try inspector.device.store.read({ try $0.doneAssignments() })
    try require(
      done.isSuperset(of: inspector.done.subtracting(everVoid)), "a device forgot that work is done"
    )
    try require(done.isSubset(of: everDone), "a device calls work done that is not")
    inspector.done = done
  }

  private func checkAssignments(of device: DeviceEngine) throws {
    let planned = try depot.assignments.all().list.filter {
      !$0.isCancelled && $0.assignment.account == device.account
    }
    let reported = Set(
      try depot.reports.all().filter { $0.review != .void }.compactMap(\.assignmentID))
    let shown = try device.assignments.all()
    try require(
      shown.map(\.assignment).sorted { $0.id < $1.id }
        == planned.map(\.assignment).sorted { $0.id < $1.id }, "the two sides differ on the plan")
    for item in shown {
      try require(
        item.isDone == reported.contains(item.assignment.id),
        "the two sides differ on whether \(item.assignment.id) is done")
    }
  }

  /// No conflict is settled by a machine: a revision follows from the one before, or a person chose it.
  private func checkSuccession(of id: OperationID, revision: Int) throws {
    guard let kept = try depot.store.read({ try $0.operation(id) }), kept.decision == nil else {
      return
    }
    let operation = try kept.operation()
    let history = try depot.store.read({ try $0.operations(of: operation.reportID) })
    try require(
      history.count { $0.verdict.revision == revision } == 1,
      "two operations are revision \(revision)")
    guard let previous = history.first(where: { $0.verdict.revision == revision - 1 }) else {
      return
    }
    var ancestors = operation.resolves
    var base = operation.base?.id
    while let next = history.first(where: { $0.id == base }) {
      ancestors.append(next.id)
      base = next.verdict.isAccepted ? nil : try next.operation().base?.id
    }
    try require(
      ancestors.contains(previous.id), "\(id) overwrote \(previous.id), which its author never saw")
  }

  /// The device lets go of work, or calls it confirmed, only when the depot holds it.
  private func check(_ inspector: Inspector) throws {
    var answered: [OperationID: Bool] = [:]
    var confirmed = Set<OperationID>()
    try inspector.device.store.read { db in
      try db.reader.forEach(
        """
        SELECT operations.id, status IS NOT NULL AS answered, state = 'SYNCED' AND kind = 'write' AS confirmed
        FROM operations JOIN reports ON reports.number = report
        """
      ) { row in
        let id: OperationID = try row.get("id")
        answered[id] = try row.get("answered") as Bool
        if try row.get("confirmed") { confirmed.insert(id) }
      }
    }
    for (id, photos) in inspector.made where !wasErased(id) && !wasErasedByThief(id) {
      let isReleased = answered[id] == nil || confirmed.contains(id)
      if answered[id] != false || isReleased {
        try require(
          held[id] != nil || forgottenOperations.contains(id),
          "a device has let go of \(id), which the depot never held")
      }
      for hash in photos {
        // A cleared report can come back as a head, with its photos left at the depot.
        let isSafe =
          depot.photos.contains(hash) || forgottenPhotos.contains(hash)
          || (!isReleased && inspector.device.photos.contains(hash))
        try require(isSafe, "the photo \(hash.short) of \(id) is lost")
      }
    }
  }

  /// Clean trips bring all sides level.
  func settle() throws {
    func cleanTrips() throws {
      for inspector in inspectors {
        let stick = try world.newStick()
        _ = try inspector.device.exporter.export(to: stick)
        try require(
          !depot.importer.importBundles(under: [stick]).leftSomething,
          "a clean import left something")
        try checkInvariants()
        let result = try inspector.device.receiver.receive(from: [stick])
        try require(result.receiptCount == 1, "a clean receipt was not applied")
        if result.isFullRefresh { inspector.done = [] }
      }
      try checkInvariants()
    }
    log.append("settle")
    for inspector in inspectors {
      try sendOnUnfinished(inspector)
      for draft in try inspector.device.reports.all(in: .draft) {
        _ = try inspector.device.drafts.complete(draft.id)
        try note(draft.id, inspector)
      }
    }
    try cleanTrips()
    // A depot that has forgotten something needs one more trip, to ask for it.
    if !forgottenOperations.isEmpty || !forgottenPhotos.isEmpty
      || log.contains(where: { $0.hasPrefix("copy or restore depot") })
    {
      try cleanTrips()
    }
    for inspector in inspectors {
      try require(
        inspector.device.reports.counts()[.pending] == 0, "work is pending after a clean trip")
    }

    for round in 0... {
      try require(round < 12, "the conflicts never end")
      for inspector in inspectors { try resolve(inspector) }
      try cleanTrips()
      try cleanTrips()
      guard
        try inspectors.allSatisfy({ try $0.device.reports.all().allSatisfy { $0.state == .synced } }
        )
      else { continue }
      // What is left was proposed by a device that has since been restored.
      guard let proposal = try depot.decisions.waiting().list.first else { break }
      for proposal in try [proposal] + depot.decisions.waiting().list.dropFirst() {
        try decide(proposal)
      }
    }
    for inspector in inspectors {
      for report in try inspector.device.reports.all() {
        let mine = try inspector.device.reports.show(report.id)
        let theirs = try depot.store.read({ try $0.report(report.id) }).map {
          try depot.reports.show($0.id)
        }
        try require(
          report.revision == theirs?.report.revision
            && mine.headPayload == theirs?.answers?.payload,
          "the two sides differ on \(report.id)")
      }
      try checkAssignments(of: inspector.device)
      try checkReviews(on: inspector.device)
      for photo in try inspector.device.store.read({ try $0.photos(onlyOfOperations: true) }) {
        try require(
          depot.store.read({ try $0.holds(photo.hash, for: inspector.device.account) }),
          "the photo \(photo.hash.short) never reached the depot")
      }
      try require(inspector.device.checker.check().faults.isEmpty, "a device fails its check")
    }
    try checkErasures()
    try listing?.checkLevel(self)
    try checkEachSubmissionCountsOnce()
    try checkIndex()
    try require(depot.checker.check().faults.isEmpty, "the depot fails its check")
  }
}
