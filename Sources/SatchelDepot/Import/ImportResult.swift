import SatchelCore
import SatchelPlatform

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

/// What came in. Each operation counts in one of the first four numbers.
public struct ImportTally: Equatable, Sendable, JSONRepresentable {
  /// How many operations were accepted.
  public package(set) var accepted = 0
  /// How many are in conflict.
  public package(set) var conflicts = 0
  /// How many were rejected.
  public package(set) var rejected = 0
  /// How many the depot already had.
  public package(set) var duplicates = 0
  /// How many photos were new.
  public package(set) var photosStored = 0

  /// Of those rejected, how many came from a revoked device, and so wait for a person.
  package var revoked = 0

  package init() {}

  package var awaitingDecision: Int { conflicts + revoked }

  package var phrase: String {
    "\(accepted.grouped) accepted, \(conflicts.counted("conflict")), \(rejected.grouped) rejected, \(duplicates.counted("repeat")), \(photosStored.counted("new photo"))."
  }

  package static func + (left: Self, right: Self) -> Self {
    var sum = left
    sum.revoked += right.revoked
    sum.accepted += right.accepted
    sum.conflicts += right.conflicts
    sum.rejected += right.rejected
    sum.duplicates += right.duplicates
    sum.photosStored += right.photosStored
    return sum
  }

  mutating func count(_ verdict: Verdict) {
    if verdict.code == .accessRevoked { revoked += 1 }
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

/// What became of one bundle.
public struct ImportedFile: Sendable, JSONRepresentable {
  /// How much of a bundle was used.
  public enum Status: String, Sendable, JSONRepresentable {
    /// All of it was used.
    case imported
    /// It was damaged, and was mended from its parity.
    case repaired
    /// It is damaged. What was whole was used, and its device sends the rest again.
    case partial
    /// Nothing in it was used.
    case refused
  }

  package let path: Path
  /// The stick that it was on.
  package let medium: Path
  /// How much of it was used.
  public package(set) var status = Status.imported
  /// Why it was refused, or used only in part.
  public package(set) var problem: SatchelError?
  package var deviceID: PartyID?
  /// The account that it is from, if it could be opened.
  public package(set) var account: String?
  /// What came in it.
  public package(set) var tally = ImportTally()

  /// Where the bundle lies.
  public var bundlePath: String { path.description }

  package var json: JSONValue {
    JSONValue.record([
      "path": path, "status": status, "code": problem?.code, "message": problem?.message,
      "hint": problem?.hint,
      "deviceId": deviceID, "account": account,
    ]).adding(tally.json)
  }
}

/// What came of an import.
public struct ImportResult: Sendable, JSONRepresentable {
  /// Each bundle that was found.
  public package(set) var files: [ImportedFile] = []
  package var receipts: [Path] = []
  /// What else a person should know, such as a receipt that was not written.
  public package(set) var warnings: [Warning] = []

  package init() {}

  package static func + (left: Self, right: Self) -> Self {
    var sum = left
    sum.files += right.files
    sum.receipts += right.receipts
    sum.warnings += right.warnings
    return sum
  }

  /// What came in all the bundles together.
  public var tally: ImportTally { files.reduce(ImportTally()) { $0 + $1.tally } }

  /// The path of each receipt that was written.
  public var receiptPaths: [String] { receipts.map(\.description) }

  /// Whether a file was refused or partial, or a receipt not written.
  package var leftSomething: Bool {
    files.contains { $0.problem != nil } || warnings.tellOfWorkLeft
  }

  package var json: JSONValue {
    tally.json.adding(.record(["files": files, "receipts": receipts, "warnings": warnings]))
  }
}
