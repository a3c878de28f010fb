import SatchelCore
import Testing

@testable import SatchelDepot
@testable import TestSupport

@Suite(.failsOnHang) struct WaitingRuleTests {
  /// The index is in a released migration, so the rule cannot be written only once.
  @Test(.rule("C3")) func theReviewIndexHoldsJustWhatWaitsForADecision() throws {
    let world = try World()
    let report = try world.device.add()
    try world.trip()
    let verdicts: [Verdict] = [
      .accepted(revision: 1), .conflict(.reportConflict), .conflict(.assignmentChanged),
      .conflict(.baseUnknown),
      .rejected(.accessRevoked), .rejected(.reportRejected), .rejected(.notOwner),
      .rejected(.dismissed),
    ]
    try world.depot.store.write { db in
      var kept = try db.operations(of: report)[0]
      for verdict in verdicts {
        for isOpen in [true, false] {
          kept.verdict = verdict
          kept.isOpen = isOpen
          try db.update(kept, changed: 0)
          #expect(try db.reviewCount(of: "north") == (kept.waitsForDecision ? 1 : 0), "\(verdict)")
        }
      }
    }
  }
}
