import SatchelCore
import SatchelCrypto
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import Testing

@testable import SatchelDepot
@testable import TestSupport

@Suite(.failsOnHang) struct VerdictTests {
  private let world: World
  private let forger: Forger

  init() throws {
    world = try World()
    forger = try Forger(world, as: world.device)
  }

  /// What the receipt says of each line, in their order.
  private func verdicts(on lines: [SignedLine], from forger: Forger? = nil) throws -> [Verdict?] {
    let forger = forger ?? self.forger
    let path = try #require(
      world.depot.importer.importBundles(under: [forger.bundle(lines: lines)]).receipts.first)
    var verdicts: [Digest: Verdict] = [:]
    try ContainerReader(disk.open(path), key: .identity(forger.keys.identity)).forEachRecord(
      in: .verdicts
    ) { (record: VerdictRecord) in
      verdicts[record.hash] = record.verdict
    }
    return lines.map { verdicts[Digest(of: $0.line)] }
  }

  private func verdicts(_ operations: ReportOperation..., from other: Forger? = nil) throws
    -> [Verdict?]
  {
    try verdicts(on: operations.map { (other ?? forger).signed(try $0.line()) }, from: other)
  }

  @Test(.rule("V0")) func aLineThatCannotBeParsedOrLacksAFieldIsRejectedAlone() throws {
    let good = try forger.operation().line()
    let lacking = try JSONValue(parsing: good).merging(json(#"{"reportId": null}"#)).line
    let codes = try verdicts(on: [Bytes("{\n"), lacking, good].map(forger.signed)).map { $0?.code }
    #expect(codes == [.operationMalformed, .operationMalformed, nil])
    #expect(try world.depot.reports.all().count == 1)
  }

  @Test(.rule("V1")) func aLineThatIsNotItsDevicesOrIsForOthersIsRejectedAndNotKept() throws {
    var otherAccount = try forger.operation()
    var otherDepot = try forger.operation()
    otherAccount.author.account = "south"
    otherDepot.author.depotID = try world.device.id
    let line = try forger.operation().line()
    let strangers = SignedLine(
      line: line, signature: SigningKey(random: world.random.bytes).sign(line, as: .operation))
    let lines = [
      strangers, forger.signed(try otherAccount.line()), forger.signed(try otherDepot.line()),
    ]
    #expect(try verdicts(on: lines) == Array(repeating: .rejected(.signatureInvalid), count: 3))
    #expect(try world.depot.checker.check().operations == 0)
  }

  @Test(.rule("V2, V3")) func aKnownIdGetsItsVerdictAgainOnlyWithTheSameBytes() throws {
    let first = try forger.operation()
    var other = first
    other.payload = try json(#"{"condition": "failed"}"#)
    #expect(
      try verdicts(first) + verdicts(first, other) == [
        .accepted(revision: 1), .accepted(revision: 1), .rejected(.operationIDReused),
      ])
    #expect(try world.depot.payload(first.reportID) == first.payload)
  }

  @Test(.rule("V5")) func anotherAccountsReportCannotBeWritten() throws {
    let first = try forger.operation()
    _ = try verdicts(first)
    let south = try Forger(world, as: world.enrol("south"))
    #expect(try verdicts(south.operation(after: first), from: south) == [.rejected(.notOwner)])
    #expect(try world.depot.reports.show(first.reportID).report.revision == 1)
  }

  @Test(.rule("V6")) func aConcedeIsAcceptedWithNoRevision() throws {
    let first = try forger.operation()
    var concede = try forger.operation("{}", after: first)
    concede.kind = .concede
    #expect(try verdicts(first, concede) == [.accepted(revision: 1), .accepted(revision: nil)])
  }

  @Test(.rule("V7")) func anUnknownFormVersionIsRejected() throws {
    var later = try forger.operation()
    var altered = try forger.operation()
    later.schemaVersion = 2
    altered.formHash = Digest(of: [])
    #expect(
      try verdicts(later, altered) == [
        .rejected(.schemaUnsupported), .rejected(.schemaUnsupported),
      ])
  }

  @Test(.rule("V8, V13")) func aRejectedReportIsKeptAndItsCorrectionGoesThrough() throws {
    var wrong = try forger.operation(#"{"condition": "odd"}"#)
    wrong.photos = [
      Photo(sha256: Digest(of: []), size: 25_000_001, mediaType: "image/jpeg", name: "a")
    ]
    #expect(try verdicts(wrong)[0]?.faults.map(\.field) == ["condition", "photos"])
    #expect(try verdicts(forger.operation(after: wrong)) == [.accepted(revision: 1)])
    #expect(try world.depot.reports.show(wrong.reportID).history.map(\.isOpen) == [false, false])
  }

  @Test(.rule("V9")) func aFirstRevisionNeedsItsAssignmentToStand() throws {
    _ = try world.depot.forms.add(Bytes(#"{"id": "well", "version": 1, "schema": true}"#))
    _ = try world.depot.assignments.save(
      Rows([Assignment(id: "otherForm", account: "north", formID: "well")]))
    for (id, account) in [("cancelled", "north"), ("moved", "south"), ("stands", "north")] {
      try world.assign(id, to: account)
    }
    _ = try world.depot.assignments.assign("cancelled", to: nil)
    var last = try forger.operation()
    for id in ["unknown", "cancelled", "moved", "otherForm", "stands"] {
      last = try forger.operation()
      last.assignmentID = id
      #expect(
        try verdicts(last) == [
          id == "stands" ? .accepted(revision: 1) : .conflict(.assignmentChanged)
        ])
    }
    _ = try world.depot.assignments.assign("stands", to: nil)
    var second = try forger.operation(after: last)
    second.assignmentID = "stands"
    #expect(try verdicts(second) == [.accepted(revision: 2)])
  }

  @Test(.rule("V10, V15")) func anOperationWithAMissingBaseIsJudgedAgainWhenItArrives() throws {
    let first = try forger.operation()
    let second = try forger.operation(after: first)
    let other = try Forger(world, as: world.enrol("north"))
    let third = try other.operation(#"{"condition": "worn"}"#, after: second)
    #expect(try verdicts(second) == [.conflict(.baseUnknown)])
    #expect(
      try verdicts(first) + verdicts(second) == [.accepted(revision: 1), .accepted(revision: 2)])
    #expect(try verdicts(forger.operation(after: third)) == [.conflict(.baseUnknown)])
    #expect(try verdicts(third, from: other) == [.accepted(revision: 3)])
    #expect(try world.depot.reports.show(first.reportID).report.revision == 4)
    #expect(try world.depot.decisions.waiting().list.isEmpty)
  }

  @Test(.rule("V10")) func aBaseWithAnotherHashOrALoopOfBasesIsUnknown() throws {
    let first = try forger.operation()
    var wrongHash = try forger.operation(after: first)
    var ownBase = try forger.operation(after: first)
    wrongHash.base = ReportOperation.Base(id: first.id, hash: Digest(of: []), revision: 1)
    ownBase.base = ReportOperation.Base(id: ownBase.id, hash: Digest(of: []), revision: nil)
    #expect(
      try verdicts(first, wrongHash, ownBase) == [
        .accepted(revision: 1), .conflict(.baseUnknown), .conflict(.baseUnknown),
      ])
  }

  @Test(.rule("V11, V12")) func onlyAnEditOfTheHeadOrOneThatResolvesItIsAccepted() throws {
    let first = try forger.operation()
    let second = try forger.operation(after: first)
    var baseless = try forger.operation(after: first)
    var resolving = try forger.operation(after: first)
    baseless.base = nil
    resolving.resolves = [second.id]
    let expected: [Verdict] = [
      .accepted(revision: 1), .accepted(revision: 2), .conflict(.reportConflict),
      .conflict(.reportConflict), .accepted(revision: 3),
    ]
    #expect(
      try verdicts(first, second, forger.operation(after: first), baseless, resolving) == expected)
  }

  @Test(.rule("V13")) func aPhotoIsHeldOnlyForTheAccountThatDeliveredIt() throws {
    let id = try world.device.add(photos: [world.photo()])
    try world.trip()
    let south = try Forger(world, as: world.enrol("south"))
    var claim = try south.operation()
    claim.photos = try world.device.reports.show(id).content.photos
    _ = try verdicts(claim, from: south)
    let detail = try world.depot.reports.show(claim.reportID)
    #expect(detail.report.missingPhotoCount == 1)
    #expect(detail.photos[0].path == nil)
  }

  @Test(.rule("V16")) func oddDevicesAreJudgedAsUsualAndFlagged() throws {
    try world.assign("A")
    try world.trip()
    #expect(try world.depot.flags(world.device) == [])
    let clone = try world.open(device: world.snapshot(world.device.folder))
    world.deviceClock.advance(days: 3)
    for device in [try world.device, clone] { try device.add(assignment: "A") }
    #expect(try world.trip().tally.accepted + world.trip(clone).tally.accepted == 2)
    #expect(try verdicts(forger.operation()) == [.accepted(revision: 1)])
    world.depotClock.advance(days: 21)
    #expect(
      try world.depot.flags(clone) == [
        "CLONED", "SEQUENCE_GAP", "CLOCK_AHEAD", "SECOND_REPORT", "QUIET",
      ])
  }

  @Test(.rule("V9")) func anAmendmentCannotMoveItsReport() throws {
    _ = try world.depot.forms.add(Bytes(#"{"id": "well", "version": 1, "schema": true}"#))
    for (id, account) in [("A", "north"), ("mine", "north"), ("theirs", "south")] {
      try world.assign(id, to: account)
    }
    var first = try forger.operation()
    first.assignmentID = "A"
    #expect(try verdicts(first) == [.accepted(revision: 1)])
    for id in ["mine", "theirs", nil] {
      var moved = try forger.operation(after: first)
      moved.assignmentID = id
      #expect(try verdicts(moved) == [.conflict(.assignmentChanged)])
    }
    var reformed = try forger.operation(after: first)
    let well = try #require(world.depot.forms.catalog().newest("well"))
    reformed.assignmentID = "A"
    reformed.formID = well.id
    reformed.formHash = well.hash
    #expect(try verdicts(reformed) == [.conflict(.assignmentChanged)])

    let move = try world.depot.decisions.waiting().list[0]
    _ = try world.depot.decisions.decide(move.id, .accepted, by: "clerk", reason: "Filed wrongly")
    #expect(try world.depot.assignments.all().list.map(\.reportCount) == [0, 1, 0])
  }

  @Test(.rule("V9")) func anAssignmentsHashMustBeItsOwnAndNeverPullsAnotherIntoEvidence() throws {
    try world.assign("mine")
    try world.assign("theirs", to: "south", details: #"{"owner": "a secret"}"#)
    let hashes = try ["mine", "theirs"].compactMap { id in
      try world.depot.store.read { try $0.assignmentHash(id) }
    }
    try world.assign("mine", details: #"{"changed": "since"}"#)
    let cases: [(id: String?, hash: Digest, verdict: Verdict)] = [
      ("mine", hashes[0], .accepted(revision: 1)),
      ("mine", hashes[1], .conflict(.assignmentChanged)),
      (nil, hashes[1], .conflict(.assignmentChanged)),
      ("theirs", hashes[1], .conflict(.assignmentChanged)),
      ("mine", Digest(of: []), .conflict(.assignmentChanged)),
    ]
    for (id, hash, verdict) in cases {
      var operation = try forger.operation()
      operation.assignmentID = id
      operation.assignmentHash = hash
      #expect(try verdicts(operation) == [verdict])
    }
    let package = try world.depot.evidence.write(of: nil, to: world.unique("case")).path
    #expect(try package.filesContaining(Bytes("a secret")) == [])
    try world.scratch.satchel("verify \(package) --depot", world.depot.signingKey.fingerprint)
  }

  @Test(.rule("V8"), arguments: [true, false]) func aPhotosRealSizeCounts(comesWithIt: Bool) throws
  {
    let form = #"{"id": "small", "version": 1, "schema": true, "photos": {"maxBytes": 1000}}"#
    let small = try world.depot.forms.add(Bytes(form)).form
    let content = world.random.bytes(1001)
    let hash = Digest(of: content)
    var operation = try forger.operation()
    operation.formID = small.id
    operation.formHash = small.hash
    operation.photos = [Photo(sha256: hash, size: 1, mediaType: "image/jpeg", name: "a")]
    let lines = [forger.signed(try operation.line())]
    if !comesWithIt { _ = try verdicts(on: lines) }
    let stick = try forger.bundle(
      lines: lines,
      extra: [OutboundMember(name: BundleFile.memberName(ofPhoto: hash), content: content)])
    let rehearsal = try world.depot.importer.importBundles(
      under: [stick], options: ImportOptions(isDryRun: true))
    let result = try world.depot.importer.importBundles(under: [stick])
    #expect(rehearsal.tally == result.tally)
    if comesWithIt {
      #expect(try verdicts(on: lines)[0]?.faults.map(\.field) == ["photos"])
    } else {
      #expect(result.warnings.map(\.code) == [.photoLimit])
      #expect(try world.depot.reports.show(operation.reportID).photos.map(\.path) == [nil])
    }
  }

  @Test(.rule("C4"), arguments: [true, false]) func operationsThatNameEachOtherBothStayOpen(
    byBase: Bool
  )
    throws
  {
    let first = try forger.operation()
    let second = try forger.operation(after: first)
    var one = try forger.operation(after: first)
    var other = try forger.operation(after: first)
    if byBase {
      one.base = ReportOperation.Base(id: other.id, hash: Digest(of: []), revision: nil)
      other.base = ReportOperation.Base(id: one.id, hash: Digest(of: try one.line()), revision: nil)
    } else {
      one.resolves = [other.id]
      other.resolves = [one.id]
    }
    _ = try verdicts(first, second, one, other)
    #expect(try world.depot.decisions.waiting().list.map(\.id) == [one.id, other.id])
  }

  @Test(.rule("V16")) func anOldBundleThatTurnsUpAgainIsNotHearingFromItsDevice() throws {
    _ = try world.device.exporter.export(to: world.stick)
    _ = try world.depot.importer.importBundles(under: [world.stick])
    world.depotClock.advance(days: 21)
    _ = try world.depot.importer.importBundles(under: [world.stick])
    #expect(try world.depot.flags(world.device) == ["QUIET"])
    try world.trip()
    #expect(try world.depot.flags(world.device) == [])
  }
}
