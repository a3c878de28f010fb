import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ReviewTests {
  private let world: World
  private let id: ReportID
  private var depot: DepotEngine { world.depot }

  init() throws {
    world = try World()
    try world.assign("A")
    id = try world.device.add(assignment: "A", photos: [world.photo()])
    try world.trip()
  }

  @Test(.rule("W2"), arguments: [ReviewState.approved, .returned, .void])
  func aMarkHoldsForOneRevision(state: ReviewState) throws {
    #expect(try depot.review(id) == .received)
    try depot.mark(id, as: state)
    #expect(try depot.review(id) == state)
    try world.device.change(id, #"{"flow": 2}"#)
    try world.trip()
    #expect(try depot.review(id) == .received)
    #expect(
      try depot.reports.detail(of: id).reviews.map { "\($0.state) \($0.revision) \($0.by)" } == [
        "\(state) 1 clerk"
      ])
    #expect(try depot.overview.status().reports == 1)
    #expect(try world.device.summary(id).label == "Confirmed")
    #expect(try world.device.assignments.all().map(\.isDone) == [true])
    #expect(try depot.checker.check().faults == [])
  }

  @Test(.rule("W1")) func allAreMarkedOrNone() throws {
    let other = try world.device.add()
    try world.trip()
    _ = try depot.amend(other, patch: json(#"{"flow": 1}"#), by: "clerk")
    let stale = failure {
      try depot.reviews.mark([(id, 1), (other, 1)], as: .approved, by: "clerk", reason: nil)
    }
    #expect(stale?.message.contains("has changed since") == true)
    #expect(failure { try depot.mark(id, as: .returned, reason: " ") }?.code == .inputInvalid)
    #expect(try depot.review(id) == .received)
    try depot.mark(id, as: .approved)
    let again = try depot.mark(id, other, as: .approved)
    #expect(again.marked == [other] && again.unchanged == 1)
  }

  @Test(.rule("W3")) func aReturnedReportComesBackToADeviceThatHadClearedItAndStays() throws {
    let device = try world.device
    _ = try device.cleanup.removeAllSynced(isConfirmed: true)
    try #require(device.reports.all().isEmpty)
    try depot.mark(id, as: .returned, reason: "The plate cannot be read")
    #expect(try depot.overview.accountsOwedNews() == ["north"])
    _ = try depot.receipts.write(to: world.stick)
    #expect(try depot.overview.accountsOwedNews() == [])
    #expect(
      try device.receiver.receive(from: [world.stick]).warnings.map(\.code) == [.reportReturned])
    #expect(try device.summary(id).label == "Needs correction")
    #expect(try device.summary(id).returned?.reason == "The plate cannot be read")

    _ = try device.cleanup.removeAllSynced(isConfirmed: true)
    try world.backUpElsewhere()
    for clock in [world.depotClock, world.deviceClock] { clock.advance(days: 400) }
    try world.trip()
    #expect(try device.reports.returned().map(\.id) == [id])

    try device.change(id, #"{"serial": "7"}"#)
    #expect(try device.summary(id).label == "Queued")
    try world.trip()
    try world.expectLevel(id)
    #expect(try depot.review(id) == .received)
    #expect(try depot.reports.detail(of: id).photos.map(\.isHeld) == [true])
    _ = try device.cleanup.removeAllSynced(isConfirmed: true)
    #expect(try device.reports.all().isEmpty)
  }

  @Test(.rule("W3")) func aReturnReachesANewDeviceAndCanBeTakenBack() throws {
    try depot.mark(id, as: .returned)
    let second = try world.enrol("north")
    try world.trip(second)
    #expect(try second.reports.returned().map(\.id) == [id])
    try depot.mark(id, as: .approved)
    try world.trip(second)
    #expect(try second.summary(id).label == "Confirmed")
  }

  @Test(.rule("W4")) func aVoidReportLeavesTablesAndCountsButNotTheRecord() throws {
    func counts() throws -> [Int] {
      let status = try depot.overview.status()
      let table = try depot.tables.export(
        of: "pump", as: ExportFormat.csv, to: world.unique("t.csv"))
      let office = try depot.office()
      return try [
        status.reports, table.rowCount, office.rows(ReportFilter(), limit: 9).count,
        office.progress(by: nil)[0].done, 1 - status.openAssignments,
        world.device.assignments.all().count(where: \.isDone),
      ]
    }
    try depot.mark(id, as: .void)
    try world.trip()
    #expect(try counts() == [0, 0, 0, 0, 0, 0])
    #expect(try depot.reports.all().map(\.review) == [.void])
    #expect(try world.device.summary(id).label == "Void")
    #expect(try depot.checker.check().faults == [])

    try depot.mark(id, as: .received)
    try world.trip()
    #expect(try counts() == [1, 1, 1, 1, 1, 1])
  }

  @Test(.rule("W4")) func anAssignmentWhoseReportIsVoidCanBeReportedAgainWithNoFlag() throws {
    try depot.mark(id, as: .void)
    try world.trip()
    try world.device.add(assignment: "A")
    #expect(try world.trip().tally.counts == [1, 0, 0, 0])
    #expect(try depot.flags(world.device) == [])
    #expect(try depot.assignments.all().list.map(\.reportCount) == [1])
  }

  @Test func evidenceHoldsEveryMarkAndNoneCanBeChangedOrLeftOut() throws {
    try depot.mark(id, as: .returned, reason: "<b>Blurred</b>")
    try depot.mark(id, as: .void, reason: "A duplicate")
    let bag = try depot.evidence.write(of: [id], to: world.scratch.path / "bag").path
    func status(after change: String) throws -> Verification.Status {
      let copy = try world.snapshot(bag)
      try world.scratch.shell(
        """
        cd \(copy); \(change); find data -type f | xargs sha256sum > manifest-sha256.txt
        sha256sum bagit.txt bag-info.txt manifest-sha256.txt allowed_signers index.html verify.txt > tagmanifest-sha256.txt
        rm tagmanifest-sha256.txt.sig; ssh-keygen -q -Y sign -f ../depot/keys/signing.key -n satchel-evidence tagmanifest-sha256.txt
        """)
      return try Verification(
        of: copy, depotFingerprint: depot.signingKey.fingerprint, against: nil
      ).status
    }
    #expect(try status(after: "true") == .verified)
    for change in [
      "sed -i s/duplicate/mistake/ data/reports/*/reviews/*", "rm -r data/reports/*/reviews",
      "sed -i s/void/approved/ data/reports/*/report.json",
    ] { #expect(try status(after: change) == .failed, "\(change)") }
    let page = try (bag / "data/pages/\(id).html").bytes.text
    #expect(page.contains("Void by clerk") && page.contains("&#60;b&#62;Blurred"))
  }

  @Test func checkFindsAChangedReview() throws {
    try depot.mark(id, as: .returned, reason: "Blurred")
    try world.scratch.shell(
      #"sqlite3 depot/depot.sqlite "UPDATE reviews SET line = CAST(replace(line, 'Blurred', 'Fine') AS BLOB)""#
    )
    #expect(try depot.checker.check().faults.count == 1)
  }

  @Test(.rule("C6")) func aMergeTakesEachFieldFromTheChosenSideAndClosesTheConflict() throws {
    let id = try world.conflict(photos: [world.photo()])
    let (proposal, comparison) = try depot.reports.show(id).proposals[0]
    func merge(shownHead: Int) throws {
      _ = try depot.merges.merge(proposal.id, by: "clerk", reason: "Both", shownHead: shownHead) {
        comparison.rows[$0].field == "note"
      }
    }
    #expect(failure { try merge(shownHead: 1) }?.message.contains("has changed since") == true)
    try merge(shownHead: 2)
    #expect(try depot.payload(id) == json(#"{"condition": "worn", "flow": 3, "note": "office"}"#))
    #expect(try depot.reports.show(id).photos.count == 1)
    try world.trip()
    try world.expectLevel(id)
  }

  @Test func theCommandLineMarksAndFilters() throws {
    let scratch = world.scratch
    try scratch.satchel("depot mark \(id.short) returned", status: 1)
    try scratch.satchel("depot mark \(id.short) fine", status: 64)
    #expect(
      try scratch.satchel("depot mark \(id.short) returned --by Clerk --reason", "No plate")[
        "marked"] == [id.json])
    #expect(
      try scratch.satchel("depot reports --review returned").column("reports", "review") == [
        "returned"
      ])
    #expect(try scratch.satchel("depot reports --review approved").list("reports") == [])
    #expect(try scratch.satchel("depot show \(id)").column("reviews", "reason") == ["No plate"])
    #expect(
      try scratch.satchel("depot progress")["rows"]
        == json(#"[{"account": "north", "planned": 1, "done": 1, "overdue": 0}]"#))
    try world.trip()
    #expect(
      try scratch.satchel("device reports").list("reports")[0]["returned"]?["reason"] == "No plate")
  }
}
