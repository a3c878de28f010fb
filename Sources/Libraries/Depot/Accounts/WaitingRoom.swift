import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Keeps the bundles of unknown devices until a person approves or discards them (A2).
package struct WaitingRoom {
  let store: DepotStore
  let folder: WaitingFolder
  let locks: StoreLocks
  let environment: Environment

  package func devices() throws -> [WaitingDevice] {
    WaitingDevice.all(sending: try store.read { try $0.waitingBundles() })
  }

  /// Throws a stranger's waiting bundles away, and returns how many there were.
  package func discard(_ fingerprint: String) throws -> Int {
    try locks.transferring {
      let bundles = try bundles(of: fingerprint)
      try remove(bundles)
      return bundles.count
    }
  }

  /// Returns whether there was room.
  func keep(_ file: any SharedSource, from header: BundleHeader) throws -> Bool {
    let bundle = WaitingBundle(
      fileHash: try Digest(reading: file), signingKey: header.sender,
      recipient: header.recipient.description,
      account: header.account, size: file.size, received: environment.now())
    let waiting = try store.read { try $0.waitingBundles() }
    if waiting.contains(where: { $0.fileHash == bundle.fileHash }), folder.contains(bundle) {
      return true
    }
    let maxBytes = try store.read { try $0.settings().quarantineBytes }
    let others = waiting.filter { $0.fileHash != bundle.fileHash }
    guard others.reduce(file.size, { $0 + $1.size }) <= maxBytes else { return false }
    try folder.save(file, as: bundle)
    try store.write { db in
      try db.insert(bundle)
      try Ledger(db, environment).append(
        .waiting(header.deviceID, fileHash: bundle.fileHash, isRemoved: false))
    }
    return true
  }

  /// There is at least one, or it fails.
  func bundles(of fingerprint: String) throws -> [WaitingBundle] {
    let meant = Fingerprint.text(typed: fingerprint)
    let waiting = try store.read { try $0.waitingBundles() }
    let bundles = waiting.filter { $0.signingKey.fingerprint == meant }
    guard !bundles.isEmpty else {
      throw SatchelError(
        .notFound, tr("No device with the fingerprint \(fingerprint) is waiting."),
        remedy: .findWaitingDevice)
    }
    return bundles
  }

  func remove(_ bundles: [WaitingBundle]) throws {
    try store.write { db in
      let ledger = try Ledger(db, environment)
      for bundle in bundles {
        try db.remove(bundle)
        try ledger.append(
          .waiting(bundle.signingKey.partyID, fileHash: bundle.fileHash, isRemoved: true))
      }
    }
    try bundles.forEach(folder.remove)
  }
}
