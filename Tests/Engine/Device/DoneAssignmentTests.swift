import SatchelCore
import SatchelDepot
import SatchelDevice
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct DoneAssignmentTests {
  private let world: World

  init() throws {
    world = try World()
    for id in ["A", "B"] { try world.assign(id) }
    try world.device.add(assignment: "A")
    try world.trip()
  }

  private func labels(_ device: DeviceEngine) throws -> [String] {
    try device.assignments.all().map { "\($0.assignment.id) \($0.label)" }.sorted()
  }

  @Test(.rule("D11")) func doneOutlastsItsReport() throws {
    _ = try world.device.cleanup.removeAllSynced(isConfirmed: true)
    #expect(try labels(world.device) == ["A Done", "B Not started"])
    #expect(try world.device.overview.status().openAssignments == 1)
    let listed = try world.scratch.satchel("device assignments")
    #expect(try listed.column("assignments", "done") == ["true", "false"])
  }

  @Test(.rule("D11")) func aReplacementLaptopKnowsFromItsInvite() throws {
    #expect(try labels(world.enrol("north")) == ["A Done", "B Not started"])
  }

  @Test(.rule("D11")) func aSuccessorIsToldAndSoIsTheClerk() throws {
    let south = try world.enrol("south")
    try world.trip(south)
    let moved = try world.scratch.satchel("depot assign A --to south")
    #expect(try moved.column("warnings", "code") == ["ASSIGNMENT_DONE"])
    try world.trip(south)
    #expect(try labels(south) == ["A Done"])

    let back = Rows(["A", "B"].map { Assignment(id: $0, account: "north", formID: "pump") })
    #expect(try world.depot.assignments.save(back).warnings.map(\.code) == [.assignmentDone])
  }

  @Test(.rule("D11")) func aLateReportFromTheFormerOwnerCountsOnceItIsAccepted() throws {
    let south = try world.enrol("south")
    try world.device.add(assignment: "B")
    _ = try world.depot.assignments.assign("B", to: "south")
    try world.trip()
    try world.trip(south)
    #expect(try labels(south) == ["B Not started"])
    let proposal = try world.depot.decisions.waiting().list[0]
    _ = try world.depot.decisions.decide(proposal.id, .accepted, by: "clerk", reason: "It was done")
    try world.trip(south)
    #expect(try labels(south) == ["B Done"])
  }

  @Test func aSecondReportCanStillBeMadeButIsSaidToBeOne() throws {
    let added = try world.scratch.satchel("device add --assignment A --set condition=worn")
    #expect(try added.column("warnings", "code") == ["ASSIGNMENT_DONE"])
  }
}
