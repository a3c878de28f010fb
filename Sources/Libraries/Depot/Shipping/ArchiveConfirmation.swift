import SatchelCore
import SatchelFormat

/// How much of this depot an archive has confirmed.
package struct ArchiveConfirmation: Sendable, JSONRepresentable {
  package let keys: ArchiveKeys
  /// How many ledger entries it lacks, in whole or in part.
  package let unconfirmed: Int
  package let lastReceipt: Timestamp?
  package let isKeptApart: Bool

  init(_ archive: KnownArchive, ledgerLength: Int) {
    keys = archive.keys
    unconfirmed = ledgerLength - archive.state.confirmed + archive.state.wanted.count
    lastReceipt = archive.state.lastReceipt
    isKeptApart = archive.state.isKeptApart
  }

  package var sentence: String {
    guard let lastReceipt else { return tr("No receipt has come from \(keys.name) yet.") }
    return unconfirmed == 0
      ? tr("\(keys.name) has confirmed everything.")
      : tr(
        "\(keys.name) lacks \(unconfirmed, "change"). Its last receipt came \(lastReceipt.readable)."
      )
  }

  package var json: JSONValue {
    .record([
      "archiveId": keys.id, "name": keys.name, "fingerprint": keys.signingKey.fingerprint,
      "unconfirmed": unconfirmed, "lastReceipt": lastReceipt, "keptApart": isKeptApart,
    ])
  }
}
