import SatchelCore
import SatchelPlatform

/// What came of an import.
public struct ImportResult: Sendable {
  /// Each bundle that was found.
  public package(set) var files: [ImportedFile] = []
  package var receipts: [Path] = []
  /// How many receipts from an archive were applied.
  package var archiveReceipts = 0
  package var refilled = RefillTally()
  /// What else a person should know, such as a receipt that was not written.
  public package(set) var warnings: [Warning] = []

  /// What a person must still do, beyond what the warnings say.
  package var nextStep: Remedy?

  package init() {}

  package static func + (left: Self, right: Self) -> Self {
    var sum = left
    sum.files += right.files
    sum.receipts += right.receipts
    sum.archiveReceipts += right.archiveReceipts
    sum.refilled = sum.refilled + right.refilled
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

}

extension ImportResult {
  /// Whether a stick had anything for this depot from a head office, taken or not.
  package var hasHeardFromHeadOffice: Bool {
    let isRefillWaiting = warnings.contains {
      [.refillWaiting, .confirmationNeeded].contains($0.code)
    }
    return archiveReceipts + refilled.files > 0 || isRefillWaiting
  }
}
