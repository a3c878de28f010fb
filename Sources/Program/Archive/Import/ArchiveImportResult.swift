import SatchelCore
import SatchelDepot
import SatchelPlatform

/// What came of an import at the archive.
package struct ArchiveImportResult: Sendable {
  package var files: [ArchivedFile] = []
  package var receipts: [Path] = []
  package var refills: [Path] = []
  package var warnings: [Warning] = []

  package var tally: ArchiveTally { files.reduce(ArchiveTally()) { $0 + $1.tally } }
}

/// What became of one shipment.
package struct ArchivedFile: Sendable {
  package let path: Path
  /// The stick that it was on.
  package let medium: Path
  package var status = ImportedFile.Status.refused
  package var problem: SatchelError?
  package var depotID: PartyID?
  /// Nil unless the depot is trusted.
  package var depotName: String?
  package var tally = ArchiveTally()
  /// Whether the archive has taken from it all that it can use.
  var isAnswered = false
}

/// What was new to the archive.
package struct ArchiveTally: Sendable, JSONRepresentable {
  package var entries = 0
  package var operations = 0
  /// With forms' files.
  package var photos = 0
  package var erasures = 0
  /// The entries that it had already.
  package var repeats = 0

  package init() {}

  package static func + (left: Self, right: Self) -> Self {
    var sum = left
    sum.entries += right.entries
    sum.operations += right.operations
    sum.photos += right.photos
    sum.erasures += right.erasures
    sum.repeats += right.repeats
    return sum
  }

  package var json: JSONValue {
    .record([
      "entries": entries, "operations": operations, "photosStored": photos, "erasures": erasures,
      "duplicates": repeats,
    ])
  }
}
