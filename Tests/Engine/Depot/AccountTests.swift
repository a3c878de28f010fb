import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct AccountTests {
  @Test(.rule("A1")) func onlyASupervisorSeesTheTeamAndOnlyOnceItHasArrived() throws {
    let world = try World()
    try world.assign("A")
    let supervisor = try world.enrol("office", role: .supervisor)
    _ = try world.conflict()
    #expect(try supervisor.overview.team() == nil)
    #expect(failure { try world.device.overview.team() }?.code == .notPermitted)
    try world.trip(supervisor)
    let team = try #require(try supervisor.overview.team())
    #expect(
      team.members == [
        TeamMember(
          account: "north", name: "north", openAssignments: 1, reports: 1, conflicts: 1,
          lastHeard: TestClock.start)
      ])
    #expect(team.asOf == TestClock.start)
    #expect(try supervisor.reports.all().isEmpty)
  }

  @Test(.rule("A2"), arguments: [true, false])
  func aDeviceWithAUsedOrCancelledInviteWaitsForApproval(
    isUsed: Bool
  ) throws {
    let world = try World()
    let invite = try world.invite("north")
    if isUsed {
      try world.trip(world.enrol(invite))
    } else {
      _ = try world.depot.invites.cancel("North")
    }
    let device = try world.enrol(invite)
    let id = try device.add(photos: [world.photo()])
    _ = try device.exporter.export(to: world.stick)
    for _ in 0..<2 {
      #expect(
        try world.depot.importer.importBundles(under: [world.stick]).files.map { $0.problem?.code }
          == [
            .unknownDevice
          ])
    }
    #expect(try world.depot.reports.all().isEmpty)
    #expect(try world.depot.waitingRoom.devices().map(\.bundles) == [1])
    try disk.removeTree(world.stick / "satchel")

    #expect(
      failure {
        try world.depot.approvals.approve(device.signingKey.fingerprint, account: "south")
      }?.code
        == .inputInvalid)
    #expect(
      try world.depot.approvals.approve(device.signingKey.fingerprint, account: "north").tally
        .accepted == 1)
    _ = try world.depot.receipts.write(to: world.stick)
    _ = try device.receiver.receive(from: [world.stick])
    try world.expectLevel(id, on: device)
    #expect(try world.depot.waitingRoom.devices().isEmpty)
    #expect(try (world.depot.folder / "waiting").files().isEmpty)
  }

  @Test(.rule("A2")) func bundlesWaitOnlyUpToTheQuarantineLimit() throws {
    let world = try World()
    try world.device.add(photos: [world.photo(50_000)])
    _ = try world.depot.invites.cancel("north")
    _ = try world.depot.settings.set("quarantineBytes", to: "40kB")
    _ = try world.device.exporter.export(to: world.stick)
    #expect(
      try world.depot.importer.importBundles(under: [world.stick]).files[0].problem?.hint.contains(
        "quarantineBytes") == true)
    #expect(try world.depot.waitingRoom.devices().isEmpty)
  }

  @Test(.rule("V4, R6"), arguments: [true, false]) func aRevokedDeviceIsToldSoAndNothingElse(
    wholeAccount: Bool
  ) throws {
    let world = try World()
    let old = try world.device.add()
    try world.trip()
    _ = try world.depot.accounts.revoke(wholeAccount ? "north" : world.device.id.short)
    try world.assign("news")
    _ = try world.depot.amend(old, patch: json(#"{"note": "office secret"}"#), by: "clerk")
    let id = try world.device.add(photos: [world.photo()])
    #expect(try world.trip().tally.counts == [0, 0, 1, 0])
    let summary = try world.device.summary(id)
    #expect(summary.code == .accessRevoked)
    #expect(summary.label == "Needs review")
    #expect(summary.missingPhotoCount == 0)
    #expect(try world.device.assignments.all().isEmpty)
    #expect(try world.device.folder.filesContaining(Bytes("office secret")).isEmpty)
    #expect(failure { try world.device.add() }?.code == .accessRevoked)
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[0].operation.id, .accepted, by: "clerk",
      reason: "Made before leaving")
    try world.trip()
    #expect(try world.device.reports.all().map(\.label) == ["Confirmed", "Confirmed"])
  }

  @Test func aRevokedAccountCoversADeviceNeverHeardFromUntilItIsReinstated() throws {
    let world = try World()
    try world.device.add()
    _ = try world.depot.accounts.revoke("north")
    #expect(try world.trip().tally.rejected == 1)
    #expect(failure { try world.invite("north") }?.code == .accessRevoked)
    let again = try world.enrol(
      world.depot.invites.write(
        Invitee(account: "north"), to: world.unique("a.invite"), reinstating: true)
    )
    try again.add()
    #expect(try world.trip(again).tally.accepted == 1)
    #expect(try world.depot.devices.all().map(\.isRevoked) == [true, false])
  }

  @Test(.rule("A4")) func anAssignmentFileIsAppliedWholeOrNotAtAll() throws {
    let world = try World()
    let faulty = "id,account,form,due\nA,north,pump,\nB,,pump,soon\nA,north,pmup,\n"
    let error = failure {
      try world.depot.assignments.save(Table.assignments(saved: Bytes(faulty)).rows)
    }
    #expect(
      error?.faults.map(\.field) == [
        "row 3, column due", "row 3, column account", "row 4, column id", "row 4, column form",
      ])
    #expect(try world.depot.assignments.all().list.isEmpty)

    _ = try world.depot.assignments.save(
      Table.assignments(
        saved: Bytes("id,account,form\nA,Zoé,pump\nB, zoe\u{301} ,pump\nC,ZOÉ,PUMP\n")
      ).rows)
    let next = try Table.assignments(
      saved: Bytes(
        "id,account,form,title\nA,zoé,pump,\nB,zoé,pump,New\nC,west,pump,\nD,west,pump,\n")
    ).rows
    for isDryRun in [true, false] {
      let changes = try world.depot.assignments.save(next, isDryRun: isDryRun)
      #expect(
        [changes.added, changes.changed, changes.reassigned.map(\.id), changes.newAccounts] == [
          ["D"], ["B"], ["C"], ["west"],
        ])
    }
    #expect(
      try world.depot.assignments.all().list.map(\.assignment.account) == [
        "Zoé", "Zoé", "west", "west",
      ])
  }

  @Test func anAssignmentLeavesOneDeviceAndReachesTheOther() throws {
    let world = try World()
    try world.assign("A")
    let devices = [try world.device, try world.enrol("south")]
    for (account, expected) in [("south", [0, 1]), ("north", [1, 0]), (nil, [0, 0])] {
      _ = try world.depot.assignments.assign("A", to: account)
      for device in devices { try world.trip(device) }
      #expect(try devices.map { try $0.assignments.all().count } == expected)
    }
  }

  @Test func aTeamIsInvitedWholeWithSafeFileNames() throws {
    let world = try World()
    let folder = world.scratch.path / "invites"
    #expect(
      failure {
        try world.depot.invites.write(
          Table.team(saved: Bytes("account,role\na,\nA,boss\n---\n")).rows, into: folder)
      }?.faults.count == 3)
    let invites = try world.depot.invites.write(
      Table.team(saved: Bytes("Account;Role\n../zoé;Supervisor\nCON;\nzoe;\n")).rows, into: folder)
    #expect(invites.map(\.path.name) == ["zoe.invite", "CON_.invite", "zoe-2.invite"])
    #expect(try folder.files().count == 3)
    #expect(try world.enrol(invites[0]).overview.status().syncState.role == .supervisor)
  }

  @Test(.rule("A2")) func anInviteThatIsCancelledDuringAnImportEnrolsNobody() throws {
    let world = try World()
    try world.device.add(photos: [world.photo()])
    _ = try world.device.exporter.export(to: world.stick)
    let folder = world.depot.folder
    let depot = try world.open(depot: folder) { environment in
      environment.progress = { event in
        if event.done > 0 { _ = try? DepotEngine(opening: folder).invites.cancel("north") }
      }
    }
    let result = try depot.importer.importBundles(under: [world.stick])
    #expect(result.files.map(\.problem?.code) == [.unknownDevice])
    #expect(try depot.devices.all().isEmpty)
    #expect(try depot.waitingRoom.devices().count == 1)
  }
}
