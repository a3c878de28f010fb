import SatchelCore
import SatchelCrypto
import Testing

@testable import TestSupport

/// The verdict table of docs/rules.md, row by row, with no store.
@Suite(.failsOnHang) struct JudgeTests {
  /// A write on revision 1 of a report, which is accepted until a case changes something.
  struct Scene {
    var operation: ReportOperation
    var facts = DepotFacts()

    init() {
      let author = ReportOperation.Author(
        depotID: id(1), deviceID: ownDevice, account: "north", by: "north", sequence: 2,
        time: TestClock.start, appVersion: "1.0.0")
      operation = ReportOperation(
        id: id(20), author: author, reportID: id(3), form: ("pump", 1, digest(0)),
        payload: .emptyObject, photos: [], salt: nil)
      operation.base = base(10)
      facts.owner = "north"
      facts.formFit = .checked([])
      facts.headSubject = ("pump", nil)
      facts.history = ReportHistory([entry(10, .accepted(revision: 1))])
    }

    mutating func makeFirstRevision(onAssignmentOf holder: (account: String, form: String)?) {
      operation.base = nil
      operation.assignmentID = "A"
      facts.assignment = holder
      facts.owner = nil
      facts.headSubject = nil
      facts.history = ReportHistory()
    }

    /// The depot has amended the report meanwhile.
    mutating func moveHead() {
      facts.history.append(entry(11, .accepted(revision: 2), base: base(10), from: id(1)))
    }

    var verdict: Verdict { judge(.trusted(operation, hash: digest(20)), given: facts) }
  }

  struct Case: Sendable, CustomTestStringConvertible {
    let testDescription: String
    let expected: Verdict
    let change: @Sendable (inout Scene) -> Void

    init(_ name: String, _ expected: Verdict, _ change: @escaping @Sendable (inout Scene) -> Void) {
      testDescription = name
      self.expected = expected
      self.change = change
    }
  }

  private static let fault = FieldFault("flow", "must be at least 0")

  /// In the table's order.
  private static let rows = [
    Case("V2 a repeat", .conflict(.baseUnknown)) {
      $0.facts.known = (digest(20), .conflict(.baseUnknown))
    },
    Case("V3 other bytes under a known ID", .rejected(.operationIDReused)) {
      $0.facts.known = (digest(99), .accepted(revision: 1))
    },
    Case("V4 a revoked device", .rejected(.accessRevoked)) { $0.facts.isRevoked = true },
    Case("V5 another account's report", .rejected(.notOwner)) { $0.facts.owner = "south" },
    Case("V6 a concede", .accepted(revision: nil)) { $0.operation.kind = .concede },
    Case("V7 an unknown form", .rejected(.schemaUnsupported)) { $0.facts.formFit = .unsupported },
    Case("V8 faulty answers", .rejected(.reportRejected, faults: [fault])) {
      $0.facts.formFit = .checked([fault])
    },
    Case("V9 a move to another assignment", .conflict(.assignmentChanged)) {
      $0.operation.assignmentID = "B"
    },
    Case("V10 a missing base", .conflict(.baseUnknown)) { $0.operation.base = base(99) },
    Case("V11 a head that has moved", .conflict(.reportConflict)) { $0.moveHead() },
    Case("V12 the next revision", .accepted(revision: 2)) { _ in },
  ]

  private static let variants = [
    Case("V9 an assignment that stands", .accepted(revision: 1)) {
      $0.makeFirstRevision(onAssignmentOf: ("north", "pump"))
    },
    Case("V9 a cancelled assignment", .conflict(.assignmentChanged)) {
      $0.makeFirstRevision(onAssignmentOf: nil)
    },
    Case("V9 another account's assignment", .conflict(.assignmentChanged)) {
      $0.makeFirstRevision(onAssignmentOf: ("south", "pump"))
    },
    Case("V9 an assignment on another form", .conflict(.assignmentChanged)) {
      $0.makeFirstRevision(onAssignmentOf: ("north", "well"))
    },
    Case("V9 a move to another form", .conflict(.assignmentChanged)) {
      $0.operation.formID = "well"
    },
    Case("V9 another account's assignment hash", .conflict(.assignmentChanged)) {
      $0.facts.isAssignmentHashOwn = false
    },
    Case("V9 a later revision on a cancelled assignment", .accepted(revision: 2)) {
      $0.operation.assignmentID = "A"
      $0.facts.headSubject = ("pump", "A")
    },
    Case("V10 a base with other bytes", .conflict(.baseUnknown)) {
      $0.operation.base = ReportOperation.Base(id: id(10), hash: digest(99), revision: 1)
    },
    Case("V11 no base, on a report that has a head", .conflict(.reportConflict)) {
      $0.operation.base = nil
    },
    Case("V11 what its author has already given up", .conflict(.reportConflict)) {
      $0.facts.history.append(entry(12, .accepted(revision: nil), conceding: [id(20)]))
    },
    Case("V11 built on another device's proposal", .conflict(.reportConflict)) {
      $0.facts.history.append(
        entry(12, .rejected(.reportRejected), base: base(10), from: id(9)))
      $0.operation.base = base(12)
    },
    Case("V12 a correction of its own rejected proposal", .accepted(revision: 2)) {
      $0.facts.history.append(entry(12, .rejected(.reportRejected), base: base(10)))
      $0.operation.base = base(12)
    },
    Case("V12 one that resolves the head", .accepted(revision: 3)) {
      $0.moveHead()
      $0.operation.resolves = [id(11)]
    },
  ]

  @Test(arguments: rows + variants) func eachRowGivesItsVerdict(_ row: Case) {
    var scene = Scene()
    row.change(&scene)
    #expect(scene.verdict == row.expected)
  }

  @Test(arguments: rows.indices) func theFirstRowThatFitsDecides(first: Int) {
    for later in Self.rows.dropFirst(first + 1) {
      var scene = Scene()
      later.change(&scene)
      Self.rows[first].change(&scene)
      #expect(scene.verdict == Self.rows[first].expected, "against \(later.testDescription)")
    }
  }

  @Test func whatCannotBeReadOrTrustedIsRejectedWhateverTheFacts() {
    let facts = Scene().facts
    #expect(judge(.unreadable(.invalid("No.")), given: facts).code == .operationMalformed)
    #expect(judge(.unreadable(Limit.operationBytes.exceeded), given: facts).code == .limitExceeded)
    #expect(judge(.untrusted, given: facts) == .rejected(.signatureInvalid))
  }
}

private let ownDevice: PartyID = id(2)

private func digest(_ number: UInt8) -> Digest { Digest(of: [number]) }

private func id<Subject>(_ number: UInt8) -> Identifier<Subject> {
  Identifier(derivedFrom: digest(number))
}

private func base(_ number: UInt8) -> ReportOperation.Base {
  ReportOperation.Base(id: id(number), hash: digest(number), revision: nil)
}

private func entry(
  _ number: UInt8, _ verdict: Verdict, base: ReportOperation.Base? = nil,
  from device: PartyID = ownDevice,
  conceding: [OperationID] = []
) -> ReportHistory.Entry {
  ReportHistory.Entry(
    id: id(number), hash: digest(number), kind: conceding.isEmpty ? .write : .concede,
    deviceID: device, base: base,
    resolves: conceding, verdict: verdict, isOpen: !verdict.isAccepted)
}
