import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct RetentionTests {
  @Test(.rule("D9"), arguments: [(30, 30, true), (29, 400, false), (400, 29, false)])
  func aConfirmedReportGoesOnlyWhenBothClocksSaySo(depotDays: Int, deviceDays: Int, isRemoved: Bool)
    throws
  {
    let world = try World()
    try world.device.add(photos: [world.photo()])
    try world.trip()
    try world.backUpElsewhere()
    world.depotClock.advance(days: depotDays)
    world.deviceClock.advance(days: deviceDays)
    try world.trip()
    #expect(try world.device.reports.all().isEmpty == isRemoved)
    #expect(try (world.device.folder / "photos").files().isEmpty == isRemoved)
  }

  @Test(
    .rule("D9"),
    arguments: ["none", "own disk", "other disk", "lost sheet", "shipped", "archived", "forgotten"])
  func aReportGoesOnlyOnceThereIsASecondCopy(copy: String) throws {
    let (world, office) = try (World(), HeadOffice(.embedded))
    try office.trust(world)
    try world.device.add(photos: [world.photo()])
    try world.trip()
    switch copy {
    case "own disk": _ = try world.depot.backups.backUp(to: world.unique("backup"))
    case "other disk", "lost sheet": try world.backUpElsewhere()
    case "shipped": _ = try office.ship(world)
    case "archived", "forgotten": try office.trip(world)
    default: break
    }
    if copy == "lost sheet" { _ = try world.depot.sheets.make() }
    if copy == "forgotten" { _ = try world.depot.shipper.forget("Head office") }
    for clock in [world.depotClock, world.deviceClock] { clock.advance(days: 400) }
    try world.trip()
    #expect(try world.device.reports.all().isEmpty == ["other disk", "archived"].contains(copy))
  }

  @Test(.rule("D9")) func makingRoomTellsReportsWithASecondCopyFromTheOthers() throws {
    let world = try World()
    try world.device.add()
    try world.trip()
    try world.backUpElsewhere()
    let late = try world.device.add()
    try world.trip()
    let (backedUp, others) = try world.device.cleanup.removable()
    #expect([backedUp, others] == [1, 1])
    #expect(try world.device.cleanup.removeBackedUp().reports == 1)
    #expect(try world.device.reports.all().map(\.id) == [late])
  }

  @Test(.rule("D9")) func nothingElseIsEverRemoved() throws {
    let world = try World()
    let conflicted = try world.conflict()
    let conceded = try world.conflict()
    let shared = try world.photo()
    let drafted = try world.device.add(photos: [shared])
    let plain = try world.device.add(photos: [shared])
    try world.trip()
    try world.device.drafts.amend(drafted)
    _ = try world.device.conflicts.resolve(conceded, .acceptDepot)
    let queued = try world.device.add()
    let question = try #require(
      failure { try world.device.cleanup.removeAllSynced(isConfirmed: false) })
    #expect(question.code == .confirmationNeeded)
    #expect(question.message.contains("not backed up 1"))
    #expect(try world.device.summary(plain).state == .synced)
    #expect(try world.device.cleanup.removeAllSynced(isConfirmed: true).reports == 1)
    #expect(try world.device.reports.all().map(\.id) == [conflicted, conceded, drafted, queued])
    #expect(try world.device.checker.check().faults == [])
  }

  @Test(arguments: ["1970-01-01T00:00:00Z", "2099-06-01T00:00:00Z"], ["depot", "device", "both"])
  func aWrongClockChangesNoVerdictAndRemovesNothingEarly(time: String, side: String) throws {
    let world = try World()
    let clocks =
      side == "depot"
      ? [world.depotClock]
      : side == "device" ? [world.deviceClock] : [world.depotClock, world.deviceClock]
    for clock in clocks { clock.set(try #require(Timestamp(time))) }
    let id = try world.conflict()
    _ = try world.device.conflicts.resolve(id, .keepLocal)
    try world.trip()
    for clock in clocks { clock.set(TestClock.start) }
    try world.trip()
    try world.device.change(id, #"{"flow": 4}"#)
    try world.trip()
    if side != "both" { clocks[0].set(try #require(Timestamp(time))) }
    try world.trip()
    try world.expectLevel(id)
    #expect(
      try world.depot.verdicts(id)
        == [1, 2, nil, 3, 4].map { $0.map(Verdict.accepted) ?? .conflict(.reportConflict) })
  }
}
