import SatchelDepot
import SatchelDevice
import SatchelForms
import SatchelPlatform
import SatchelXForms
import Testing

@testable import TestSupport

/// Locking, the recovery sheet, lists and erasing. Only what an app can call is used, apart from the
/// scratch folder.
@Suite(.failsOnHang) struct SeasonAPITests {
  private let scratch: Scratch
  private let stick: String
  private let depot: Depot
  private let device: Device

  init() async throws {
    scratch = try Scratch()
    stick = "\(try scratch.folder("stick"))"
    depot = try await Depot.create(
      in: "\(scratch.path)/depot", name: "Test", capabilities: [.xforms])
    for name in ["new-well", "well-visit"] {
      try await depot.addForm(contentsOf: "\(projectFolder)/samples/\(name).form.xml")
    }
    try await depot.shareEntityList("wells", withAll: true)
    let invite = "\(scratch.path)/a.invite"
    device = try await Device.enrol(
      in: "\(scratch.path)/device", invite: invite,
      code: depot.writeInvite(for: "north", to: invite).secretCode, capabilities: [.xforms])
  }

  @discardableResult
  private func fill(_ form: String, _ answers: JSONValue) async throws -> ReportID {
    let id = try await device.startReport(on: .form(form))
    try await device.answer(id, with: answers)
    try await device.complete(id)
    return id
  }

  private func trip() async throws {
    try await device.export(to: stick)
    try await depot.importBundles(from: [stick])
    try await device.receive(from: stick)
  }

  private func wells() async throws -> [Entity] {
    try await depot.entities(in: "wells", after: nil, limit: 9)
  }

  @Test func aDeviceIsLockedWhileItIsInUse() async throws {
    try await fill("new-well", ["place": "Secret place", "condition": "dry"])
    // So that several engines lie idle.
    async let statuses = [device.status(), device.status(), device.status()]
    _ = try await statuses
    #expect(!device.isLocked)
    try await device.lock(with: PassphraseLock("blue kettle"))
    #expect(device.isLocked)
    try await fill("new-well", ["place": "Secret too", "condition": "dry"])
    #expect(try (scratch.path / "device").filesContaining(Array("Secret".utf8)) == [])
    let folder = "\(scratch.path)/device"
    #expect(await rejection { try await Device.open(folder) }?.code == .storeLocked)
    #expect(
      try await Device.open(folder, keyStorage: PassphraseLock("blue kettle")).reports().count == 2)
    try await trip()
    #expect(try await depot.reports().count == 2)
  }

  @Test func aDeviceRejoinsAfterALostSheetAndFollowsNewKeys() async throws {
    #expect(try await depot.recoverySheetID() == nil)
    #expect(try await depot.warnings().map(\.code) == [.recoverySheetNeeded])
    _ = try await depot.makeRecoverySheet()
    try await trip()
    let lost = try await depot.recoverySheetID()
    let code = try await depot.makeRecoverySheet()
    #expect(try await depot.recoverySheetID() != lost)
    let invite = "\(scratch.path)/b.invite"
    try await device.rejoin(
      invite: invite, code: depot.writeInvite(for: "north", to: invite).secretCode)
    _ = try await depot.replaceKeys(recoveryCode: code)
    try await fill("new-well", ["place": "Market", "condition": "dry"])
    try await trip()
    #expect(try await device.reports().map(\.state) == [.synced])
  }

  @Test func aListIsLoadedPagedCorrectedAndSettled() async throws {
    let rows = ["One", "Two", "Three"].map { ["label": $0, "condition": "working"] }
    let uneven = await rejection {
      try await depot.saveEntities(rows + [["label": "Four"]], in: "wells", by: "clerk")
    }
    #expect(uneven?.faults.map(\.field) == ["row 4, column condition"])
    try await depot.saveEntities(rows, in: "wells", by: "clerk")
    try await trip()
    #expect(try await device.entityLists().map(\.name) == depot.entityLists().map(\.name))
    let first = try await device.entities(in: "wells", after: nil, limit: 2)
    let rest = try await device.entities(in: "wells", after: first.last, limit: 2)
    #expect((first + rest).map(\.label).sorted() == ["One", "Three", "Two"])

    let well = try await wells()[0]
    #expect(try await depot.entities(in: "wells", after: well, limit: 1).map(\.label) == ["Two"])
    try await depot.correct(well, to: ["condition": "dry"], by: "clerk", reason: "Heard")
    let stale = await rejection {
      try await depot.correct(well, to: ["keeper": "Asha"], by: "clerk", reason: "Heard")
    }
    #expect(stale?.code == .wrongState)
    let visit = try await fill("well-visit", ["well": .string(well.id), "condition": "broken"])
    try await trip()
    let conflict = try #require(try await depot.entityConflicts().first)
    #expect((conflict.entity, conflict.report) == (well.id, visit))
    try await depot.settle(conflict, accepting: true, by: "clerk", reason: "Seen")
    #expect(try await wells().map { $0["condition"] } == ["broken", "working", "working"])
  }

  @Test func erasingAsksFirstAndLeavesNoByte() async throws {
    let report = try await fill("new-well", ["place": "Secret one", "condition": "dry"])
    try await depot.saveEntities([["label": "Secret two"]], in: "wells", by: "clerk")
    try await depot.saveAssignments([
      Assignment(id: "A", account: "north", formID: "new-well", title: "Secret three")
    ])
    try await trip()
    let question = await rejection {
      try await depot.erase(report, by: "clerk", reason: "Asked", isConfirmed: false)
    }
    #expect(question?.code == .confirmationNeeded)
    #expect(try await wells().count == 2)
    let result = try await depot.erase(report, by: "clerk", reason: "Asked", isConfirmed: true)
    #expect(result.outOfReach.contains { $0.contains("has not yet confirmed") })
    try await depot.erase(wells()[0], by: "clerk", reason: "Asked", isConfirmed: true)
    try await depot.eraseAssignment("A", by: "clerk", reason: "Asked", isConfirmed: true)
    try await trip()
    for store in ["depot", "device"] {
      #expect(try (scratch.path / store).filesContaining(Array("Secret".utf8)) == [])
    }
  }
}
