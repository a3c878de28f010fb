import SatchelCore
import SatchelDepot
import SatchelDevice
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ConflictTests {
  private let world: World
  private let id: ReportID
  private let proposal: OperationID
  private let mine = #"{"condition": "worn", "flow": 3, "note": "first"}"#
  private let theirs = #"{"condition": "good", "flow": 2, "note": "office"}"#

  init() throws {
    world = try World()
    id = try world.conflict(photos: [world.photo()])
    proposal = try world.depot.decisions.waiting().list[0].operation.id
  }

  private func expectSettled(
    as payload: String, revision: Int, at source: SourceLocation = #_sourceLocation
  ) throws {
    try world.trip()
    try world.expectLevel(id, at: source)
    let detail = try world.depot.reports.show(id)
    #expect(
      try detail.answers?.payload == json(payload),
      sourceLocation: source)
    #expect(
      detail.report.revision == revision,
      sourceLocation: source)
    #expect(
      try world.device.reports.show(id).content.payload == json(payload), sourceLocation: source)
    #expect(
      try detail.history.contains {
        try $0.operation.id == proposal && $0.operation.payload == json(mine) && !$0.isOpen
      }, sourceLocation: source)
  }

  @Test(.rule("C1")) func bothSidesCompareTheVersionsAgainstTheirBase() throws {
    for comparison in [
      try #require(world.device.reports.show(id).comparison),
      try world.depot.reports.show(id).proposals[0].comparison,
    ] {
      #expect(comparison.rows.filter(\.isChangedOnBothSides).map(\.field) == ["flow"])
      #expect(
        comparison.rows.filter(\.isChangedInProposal).map(\.field) == [
          "condition", "flow", "(photos)",
        ])
      #expect(comparison.rows.filter(\.isChangedInHead).map(\.field) == ["flow", "note"])
    }
    #expect(try world.device.reports.show(id).headPayload == json(theirs))
    #expect(try world.depot.payload(id) == json(theirs))
  }

  @Test(.rule("C2, C4")) func keepingTheLocalVersionMakesItTheHead() throws {
    #expect(try world.device.conflicts.resolve(id, .keepLocal).state == .pending)
    try expectSettled(as: mine, revision: 3)
  }

  @Test(.rule("C2")) func mergingMakesTheMergedVersionTheHead() throws {
    _ = try world.device.conflicts.resolve(id, .merge([.set(field: "note", text: "office")]))
    try expectSettled(as: #"{"condition": "worn", "flow": 3, "note": "office"}"#, revision: 3)
  }

  @Test(.rule("C2")) func acceptingTheDepotsVersionConfirmsAtOnceAndTellsTheDepot() throws {
    #expect(try world.device.conflicts.resolve(id, .acceptDepot).state == .synced)
    #expect(try world.depot.decisions.waiting().list.count == 1)
    try expectSettled(as: theirs, revision: 2)
  }

  @Test(.rule("C2")) func aResolutionIsOnlyEverOnTheHeadThatWasShown() throws {
    _ = try world.device.reports.show(id)
    _ = try world.depot.amend(id, patch: json(#"{"flow": 7}"#), by: "clerk")
    try world.trip()
    #expect(failure { try world.device.conflicts.resolve(id, .keepLocal) }?.code == .reportConflict)
    _ = try world.device.reports.show(id)
    _ = try world.device.conflicts.resolve(id, .keepLocal)
    _ = try world.depot.amend(id, patch: json(#"{"flow": 8}"#), by: "clerk")
    #expect(try world.trip().tally.conflicts == 1)
    #expect(try world.depot.decisions.waiting().list.count == 1)
  }

  @Test(.rule("C2")) func anotherKindOfConflictCanOnlyBeWaitedOutOrWithdrawn() throws {
    try world.assign("A")
    try world.trip()
    let late = try world.device.add(assignment: "A")
    _ = try world.depot.assignments.assign("A", to: nil)
    try world.trip()
    #expect(failure { try world.device.conflicts.resolve(late, .keepLocal) }?.code == .wrongState)
    _ = try world.device.conflicts.resolve(late, .acceptDepot)
    try world.trip()
    try world.expectLevel(late)
    #expect(try world.device.summary(late).label == "Withdrawn")
  }

  @Test(.rule("C3")) func acceptingAtTheDepotMakesThatSameOperationTheHead() throws {
    #expect(
      failure { try world.depot.decisions.decide(proposal, .accepted, by: "clerk", reason: " ") }?
        .code
        == .inputInvalid)
    #expect(
      try world.depot.decisions.decide(proposal, .accepted, by: "clerk", reason: "Measured on site")
        .verdict == .accepted(revision: 3))
    try expectSettled(as: mine, revision: 3)
    #expect(
      try world.device.reports.show(id).history.compactMap(\.decision).map { [$0.by, $0.reason] }
        == [
          ["clerk", "Measured on site"]
        ])
    #expect(
      failure {
        try world.depot.decisions.decide(proposal, .dismissed, by: "clerk", reason: "Again")
      }?.code
        == .wrongState)
  }

  @Test(.rule("C3")) func acceptingNeedsTheHeadThatWasShownAndAValidOperation() throws {
    _ = try world.depot.amend(id, patch: json(#"{"flow": 7}"#), by: "clerk")
    #expect(
      failure { try world.depot.decisions.decide(proposal, .accepted, by: "clerk", reason: "Why") }?
        .code
        == .reportConflict)
    _ = try world.depot.reports.show(id)
    // V7 spares an edit, so only a first revision is stopped by its form's being retired.
    try world.assign("A")
    try world.trip()
    let late = try world.device.add(assignment: "A")
    _ = try world.depot.assignments.assign("A", to: nil)
    try world.trip()
    _ = try world.depot.forms.retire("pump", version: 1, isConfirmed: true)
    let first = try #require(world.depot.reports.show(late).proposals.first).0.id
    #expect(
      failure { try world.depot.decisions.decide(first, .accepted, by: "clerk", reason: "Why") }?
        .code == .schemaUnsupported)
    #expect(
      try world.depot.decisions.decide(proposal, .accepted, by: "clerk", reason: "Why").verdict
        .isAccepted)
  }

  @Test(.rule("C3")) func aDismissedProposalIsRejectedAndTheNextEditStartsFromTheHead() throws {
    _ = try world.depot.decisions.decide(proposal, .dismissed, by: "clerk", reason: "Wrong pump")
    try world.trip()
    #expect(try world.device.summary(id).state == .rejected)
    #expect(try world.device.summary(id).code == .dismissed)
    try world.device.change(id, "{}")
    try expectSettled(as: theirs, revision: 3)
  }

  @Test(arguments: [Decision.Outcome.accepted, .dismissed], [true, false])
  func aDecisionAtTheDepotThatCrossesOneInTheFieldEndsLevel(
    outcome: Decision.Outcome, keepsLocal: Bool
  ) throws {
    _ = try world.device.conflicts.resolve(id, keepsLocal ? .keepLocal : .acceptDepot)
    _ = try world.depot.decisions.decide(proposal, outcome, by: "clerk", reason: "Decided")
    try expectSettled(
      as: keepsLocal || outcome == .accepted ? mine : theirs,
      revision: 2 + (keepsLocal ? 1 : 0) + (outcome == .accepted ? 1 : 0))
  }

  @Test(.rule("C4")) func aConcedeClosesItsProposalOnlyOnceItIsAccepted() throws {
    _ = try world.device.conflicts.resolve(id, .acceptDepot)
    _ = try world.depot.accounts.revoke("north")
    try world.trip()
    #expect(
      try world.depot.decisions.waiting().list.map(\.code) == [.reportConflict, .accessRevoked])
    #expect(
      try world.depot.decisions.decide(
        world.depot.decisions.waiting().list[1].operation.id, .accepted, by: "clerk", reason: "Fine"
      ).verdict == .accepted(revision: nil))
    #expect(try world.depot.decisions.waiting().list.isEmpty)
  }

  @Test(.rule("C2")) func aMergeKeepsWhatOnlyTheDepotHasChanged() throws {
    #expect(try world.device.conflicts.resolve(id, .merging(["flow": 4])).warnings == [])
    try expectSettled(as: #"{"condition": "worn", "flow": 4, "note": "office"}"#, revision: 3)
  }

  @Test(.rule("C2")) func aMergeSaysWhichOfTheDepotsChangesItLeavesOut() throws {
    #expect(
      try world.device.conflicts.resolve(id, .merge([.set(field: "flow", text: "4")])).warnings
        .first?.message
        .contains("to: note.") == true)
  }

  @Test(.rule("C5")) func aReportWithOnlyRejectedProposalsCanBeEnteredAtTheDepot() throws {
    let late = try world.device.add()
    _ = try world.depot.forms.add(
      Bytes(#"{"id": "pump", "version": 2, "schema": {"required": ["depth"]}}"#))
    _ = try world.depot.forms.retire("pump", version: 1, isConfirmed: true)
    try world.trip()
    #expect(try world.depot.amend(late, patch: json(#"{"depth": 3}"#), by: "clerk").revision == 1)
    #expect(try world.depot.payload(late) == json(#"{"condition": "good", "depth": 3}"#))
  }

  @Test(.rule("C5")) func theDepotAmendsInItsOwnNameEvenForARevokedAccount() throws {
    _ = try world.depot.accounts.revoke("north")
    #expect(
      failure { try world.depot.amend(id, patch: json(#"{"flow": -1}"#), by: "clerk") }?.faults.map(
        \.field) == ["flow"])
    #expect(try world.depot.amend(id, patch: json(#"{"flow": 7}"#), by: "clerk").revision == 3)
    let item = try #require(world.depot.reports.show(id).history.last)
    #expect(item.operation.isSignedByDepot)
    #expect(item.operation.author.account == "north")
    #expect(item.operation.author.by == "clerk")
  }
}
