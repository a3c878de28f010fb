import Foundation
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelParity
import SatchelTables
import Synchronization
import Testing

@testable import TestSupport

/// Only what an app can call is used here, apart from the scratch folder.
@Suite(.failsOnHang) struct PublicAPITests {
  private final class Keychain: KeyStorage {
    let secrets = Mutex([PartyID: [UInt8]]())
    func save(_ secret: [UInt8], for store: LockedStore) {
      secrets.withLock { $0[store.deviceID] = secret }
    }
    func load(for store: LockedStore) throws -> [UInt8] {
      guard let secret = secrets.withLock({ $0[store.deviceID] }) else {
        throw CocoaError(.fileNoSuchFile)
      }
      return secret
    }
  }

  private let scratch: Scratch
  private let work: String
  private let stick: String
  private let keychain = Keychain()
  private let depot: Depot
  private let device: Device

  init() async throws {
    scratch = try Scratch()
    work = "\(scratch.path)"
    stick = "\(try scratch.folder("stick"))"
    depot = try await Depot.create(in: "\(work)/depot", name: "Test", capabilities: [.parity])
    try await depot.addForm(World.form)
    try await depot.saveAssignments([
      Assignment(id: "A", account: "north", formID: "pump", details: ["serial number": "007"])
    ])
    let code = try await depot.writeInvite(
      for: "north", person: "North district", to: "\(work)/a.invite"
    ).secretCode
    device = try await Device.enrol(
      in: "\(work)/device", invite: "\(work)/a.invite", code: code, keyStorage: keychain,
      capabilities: [.parity])
  }

  @discardableResult
  private func trip() async throws -> ImportResult {
    try await device.export(to: stick)
    let result = try await depot.importBundles(from: [stick])
    #expect(try await device.receive(from: stick).receiptCount == 1)
    return result
  }

  private func report(photoBytes: Int = 100) async throws -> ReportID {
    let id = try await device.startReport(on: .assignment("A"))
    try await device.answer(id, with: ["condition": "good", "flow": 2.5], step: 1)
    try await device.attach(
      [NewPhoto(name: "a.bin", contents: Seeded(1).bytes(photoBytes), caption: "Front")], to: id)
    try await device.complete(id)
    return id
  }

  private func code(of body: () async throws -> Void) async -> ErrorCode? {
    do { try await body() } catch { return (error as? SatchelError)?.code }
    return nil
  }

  @Test func aConflictIsSeenAndSettledOnEitherSide() async throws {
    let id = try await report()
    #expect(try await trip().files.map(\.status) == [.imported])
    #expect(
      try await depot.detail(of: id).payload == ["serial": "007", "condition": "good", "flow": 2.5])
    func clash(_ flow: JSONValue) async throws {
      try await depot.amend(id, with: ["note": "office \(flow.description)"], by: "clerk")
      try await device.amend(id)
      try await device.answer(id, with: ["flow": flow])
      try await device.complete(id)
      #expect(try await trip().tally.conflicts == 1)
    }
    try await clash(3)
    #expect(
      try await device.detail(of: id).comparison?.rows.first { $0.path == ["flow"] }?.proposal?
        .number?
        .double == 3)
    #expect(
      await code { try await device.resolve(id, with: .keepLocal, over: 1) } == .reportConflict)
    #expect(
      try await device.resolve(id, with: .merging(["note": "office 3"]), over: 2).state == .pending)
    try await trip()
    try await clash(4)
    let proposal = try required(await depot.openProposals().first)
    #expect(try await depot.detail(of: id).comparison(for: proposal.id) != nil)
    #expect(
      await code { try await depot.accept(proposal.id, over: 3, by: "clerk", reason: "Stale") }
        == .reportConflict)
    try await depot.accept(proposal.id, over: 4, by: "clerk", reason: "Measured again")
    try await trip()
    let detail = try await device.detail(of: id)
    #expect(detail.summary.state == .synced)
    #expect(detail.summary.revision == 5)
    #expect(detail.payload["flow"] == 4)
    #expect(try await device.contents(of: detail.photos[0]) == Seeded(1).bytes(100))
    #expect(try await device.check().faults + depot.check().faults == [])
  }

  @Test func theDepotExportsProvesAndRestores() async throws {
    let id = try await report()
    try await trip()
    let table = try await depot.exportTable(ofForm: "pump", as: .csv, to: "\(work)/a.csv")
    #expect(
      try await depot.exportTable(
        ofForm: "pump", as: .jsonLines, to: "\(work)/b", since: table.cursor
      ).rowCount == 0)
    #expect(table.rowCount == 1)
    try await depot.writeEvidence(of: [id], to: "\(work)/bag")
    #expect(
      try await Verification(ofPackageAt: "\(work)/bag", depotFingerprint: nil).status == .intact)
    let absent = try #require(ReportID("00000000-0000-7000-8000-000000000000"))
    #expect(
      await code { try await depot.writeEvidence(of: [id, absent], to: "\(work)/other") }
        == .notFound)
    try await depot.revokeAccount("NORTH")
    #expect(await code { try await depot.backUp(to: "\(work)/backup") } == .recoverySheetNeeded)
    let recoveryCode = try await depot.makeRecoverySheet()
    try await depot.backUp(to: "\(work)/backup", recoveryCode: recoveryCode)
    let restored = try await Depot.restore(
      from: "\(work)/backup", to: "\(work)/new", recoveryCode: recoveryCode)
    #expect(try await restored.reports(matching: ReportFilter(account: "north")).map(\.id) == [id])
    #expect(
      try await restored.devices().map { $0.isRevoked && $0.fingerprint == device.fingerprint } == [
        true
      ])
  }

  @Test func failuresHaveCodesAndAKeyStoragesOwnErrorComesThrough() async throws {
    #expect(await code { _ = try await Device.open("\(work)/device") } == .storeLocked)
    await #expect(throws: CocoaError.self) {
      try await Device.open("\(work)/device", keyStorage: Keychain())
    }
    let again = try await Device.open("\(work)/./device", keyStorage: keychain)
    let id = try await again.startReport(on: .form("pump"))
    #expect(await code { try await device.complete(id) } == .reportRejected)
    #expect(await code { try await device.answer(id, with: [1]) } == .inputInvalid)
    #expect(await code { try await device.export(to: "\(work)/absent") } == .mediumMissing)
    #expect(await code { try await device.answer(id, with: [:], step: .max) } == .inputInvalid)
    try await device.answer(id, with: ["condition": "good"])
    #expect(await code { try await device.complete(id, by: " ") } == .inputInvalid)
    let photos = try await device.attach(
      [nil, "plate"].map { NewPhoto(name: "a", contents: [1], field: $0) }, to: id
    ).photos
    try await device.detach(photos[0], from: id)
    #expect(try await device.detail(of: id).photos == [photos[1]])
    #expect(
      await code {
        try await depot.saveAssignments([
          Assignment(id: "B", account: "north", formID: "pump", details: ["depth": 4])
        ])
      } == .inputInvalid)
    #expect(
      await code {
        try await depot.exportTable(
          ofForm: "pump", as: .csv, to: "\(work)/stick/../depot/keys/signing.key")
      } == .alreadyExists)
    #expect(JSONNumber(Double.nan) == nil)
    #expect(JSONNumber(1e21)?.double == 1e21)
    try "id,account,form,due\nB,north,pump,03/04/2027\n".write(
      toFile: "\(work)/a.csv", atomically: false, encoding: .utf8)
    #expect(
      await code { _ = try await AssignmentTable(contentsOf: "\(work)/a.csv") } == .inputInvalid)
    #expect(
      try await AssignmentTable(contentsOf: "\(work)/a.csv", dateOrder: .dayFirst).assignments[0]
        .due == CalendarDay("2027-04-03"))
  }

  @Test func aLongCallReportsProgressAndStopsWhenItsTaskIsCancelled() async throws {
    _ = try await report(photoBytes: 3_000_000)
    let (events, feed) = AsyncStream.makeStream(of: ProgressEvent.self)
    let gate = DispatchSemaphore(value: 0)
    let task = Task { [device, stick] in
      try await device.export(to: stick) { event in
        guard event.total != nil else { return }
        feed.yield(event)
        gate.wait()
        gate.signal()
      }
    }
    let first = try required(await events.first { _ in true })
    #expect(first.countsBytes)
    #expect(first.total ?? 0 > 3_000_000)
    // The export is held in mid-write, and the device still takes edits.
    try await device.answer(device.startReport(on: .form("pump")), with: ["flow": 1])
    task.cancel()
    gate.signal()
    await #expect(throws: CancellationError.self) { try await task.value }
    #expect(try scratch.folder("stick").files() == [])
    #expect(try await trip().tally.photosStored == 1)
  }

  @Test func aCrowdOfCallsAllEnd() async throws {
    let ids = try await withThrowingTaskGroup(of: PartyID?.self) { group in
      for _ in 0..<500 { group.addTask { [depot] in try await depot.devices().first?.id } }
      return try await group.reduce(into: []) { $0.append($1) }
    }
    #expect(ids == Array(repeating: nil, count: 500))
  }

  /// With Swift's own threads taken by the calls, the last of them would never start.
  @Test func moreCallsThanThereAreCoresCanWaitAtOnce() async throws {
    let count = min(ProcessInfo.processInfo.activeProcessorCount + 14, 56)
    final class Tally: Sendable { let calls = Mutex(Set<Int>()) }
    let waiting = Tally()
    let gate = DispatchSemaphore(value: 0)
    try await withThrowingTaskGroup(of: Void.self) { group in
      for index in 0..<count {
        // One holds the transfer lock until all the others have said that they wait for it.
        group.addTask { [device, stick] in
          try await device.export(to: stick) { _ in
            let (isNew, seen) = waiting.calls.withLock { ($0.insert(index).inserted, $0.count) }
            guard isNew else { return }
            if seen < count { #expect(gate.wait(timeout: .now() + 400) == .success) }
            gate.signal()
          }
        }
      }
      try await group.waitForAll()
    }
    #expect(waiting.calls.withLock { $0.count } == count)
  }

  @Test func aFormsConditionsHideFieldsAndTheirAnswers() async throws {
    try await depot.addForm(
      #"{"id": "well", "version": 1, "schema": {"properties": {"dry": {}, "since": {}}}, "showIf": {"since": {"required": ["dry"]}}}"#
    )
    let form = try required(await depot.forms().last)
    #expect(form.applyingConditions(to: ["since": "May"]).hidden == ["since"])
    #expect(form.applyingConditions(to: ["since": "May"]).payload == [:])
    #expect(form.applyingConditions(to: ["dry": true, "since": "May"]).hidden == [])
  }

  @Test func formsAndThePlanAreListedAndChanged() async throws {
    #expect(try await depot.forms().map(\.formID) == ["pump"])
    #expect(try await device.assignments().map(\.assignment.id) == ["A"])
    #expect(await code { try await depot.retireForm("pump", version: 1) } == .confirmationNeeded)
    try await depot.retireForm("pump", version: 1, withoutMigration: true)
    try await depot.cancelAssignment("A")
    #expect(try await depot.assignments().map(\.isCancelled) == [true])
    try await trip()
    #expect(try await device.assignments().isEmpty)
    #expect(try await device.forms().map(\.isRetired) == [true])
  }

  @Test func aDeviceWithACancelledInviteIsApprovedAndThenTold() async throws {
    try await depot.cancelInvites(for: "north")
    _ = try await report()
    try await device.export(to: stick)
    let refusal = try required(await depot.importBundles(from: [stick]).files.first?.problem)
    #expect(refusal.code == .unknownDevice)
    #expect(!refusal.hint.contains("--"))
    let waiting = try required(await depot.waitingDevices().first)
    #expect(waiting.fingerprint == device.fingerprint)
    #expect(try await depot.approve(waiting).tally.accepted == 1)
    #expect(try await depot.writeReceipts(to: stick).receiptPaths.count == 1)
    try await device.receive(from: stick)
    #expect(try await device.status().counts[.synced] == 1)
  }

  @Test func aRevokedDevicesWorkWaitsAndCanBeDismissed() async throws {
    try await trip()
    let id = try await report()
    try await depot.revokeDevice(device.id)
    try await trip()
    let proposal = try required(await depot.openProposals().first)
    #expect(proposal.code == .accessRevoked)
    try await depot.dismiss(proposal.id, by: "clerk", reason: "The laptop was stolen")
    try await trip()
    #expect(try await device.detail(of: id).summary.code == .dismissed)
    #expect(try await device.status().warnings.map(\.code).contains(.accessRevoked))
  }

  @Test func draftsAreDiscardedAndConfirmedReportsRemovedOnlyWhenAsked() async throws {
    let id = try await report()
    try await trip()
    try await device.amend(id)
    try await device.discardDraft(of: id)
    #expect(try await device.reports().map(\.state) == [.synced])
    try await trip()
    #expect(
      await code { try await device.removeSyncedReports(isConfirmed: false) } == .confirmationNeeded
    )
    #expect(try await device.removeSyncedReports(isConfirmed: true).bytesFreed == 100)
    #expect(try await device.reports().isEmpty)
  }
}
