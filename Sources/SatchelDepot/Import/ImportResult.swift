import SatchelCore
import SatchelStorage

package struct ImportOptions: Sendable {
  package enum Receipts: Sendable {
    case besideBundles
    case on(Path)
    case none
  }

  package var receipts: Receipts
  /// Gives the verdicts and changes nothing.
  package var isDryRun: Bool

  package init(receipts: Receipts = .besideBundles, isDryRun: Bool = false) {
    self.receipts = receipts
    self.isDryRun = isDryRun
  }
}

/// What came in. Each operation counts in one of the first four.
package struct ImportTally: Equatable, Sendable, JSONRepresentable {
  package var accepted = 0
  package var conflicts = 0
  package var rejected = 0
  package var duplicates = 0
  package var photosStored = 0

  package init() {}

  package static func + (left: Self, right: Self) -> Self {
    var sum = left
    sum.accepted += right.accepted
    sum.conflicts += right.conflicts
    sum.rejected += right.rejected
    sum.duplicates += right.duplicates
    sum.photosStored += right.photosStored
    return sum
  }

  mutating func count(_ verdict: Verdict) {
    switch verdict.status {
    case .accepted: accepted += 1
    case .conflict: conflicts += 1
    case .rejected: rejected += 1
    }
  }

  package var json: JSONValue {
    .record([
      "accepted": accepted, "conflicts": conflicts, "rejected": rejected, "duplicates": duplicates,
      "photosStored": photosStored,
    ])
  }
}

package struct ImportedFile: Sendable, JSONRepresentable {
  package enum Status: String, Sendable, JSONRepresentable {
    case imported, repaired, partial, refused
  }

  package let path: Path
  /// The stick that it was on.
  package let medium: Path
  package var status = Status.imported
  /// Why it was refused, or used only in part.
  package var problem: SatchelError?
  package var deviceId: PartyID?
  package var account: String?
  package var tally = ImportTally()

  package var json: JSONValue {
    JSONValue.record([
      "path": path, "status": status, "code": problem?.code, "message": problem?.message,
      "hint": problem?.hint,
      "deviceId": deviceId, "account": account,
    ]).adding(tally.json)
  }
}

package struct ImportResult: Sendable, JSONRepresentable {
  package var files: [ImportedFile] = []
  package var receipts: [Path] = []
  package var warnings: [Warning] = []

  package init() {}

  package static func + (left: Self, right: Self) -> Self {
    var sum = left
    sum.files += right.files
    sum.receipts += right.receipts
    sum.warnings += right.warnings
    return sum
  }

  package var tally: ImportTally { files.reduce(ImportTally()) { $0 + $1.tally } }

  /// Whether a file was refused or partial, or a receipt not written.
  package var leftSomething: Bool {
    files.contains { $0.problem != nil } || warnings.contains { $0.code == .receiptNotWritten }
  }

  package var json: JSONValue {
    tally.json.adding(.record(["files": files, "receipts": receipts, "warnings": warnings]))
  }
}
