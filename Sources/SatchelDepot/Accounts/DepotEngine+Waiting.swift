import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// An unknown device whose bundles wait for a person's approval.
public struct WaitingDevice: Sendable, JSONRepresentable {
  /// The OpenSSH fingerprint of its signing key.
  public let fingerprint: String
  /// The account that it claims. Nothing vouches for that.
  public let account: String
  package let bundles: Int
  /// When its first bundle came.
  public let since: Timestamp

  package var json: JSONValue {
    .record(["fingerprint": fingerprint, "account": account, "bundles": bundles, "since": since])
  }
}

extension DepotEngine {
  package func waitingDevices() throws -> [WaitingDevice] {
    Dictionary(grouping: try store.waitingBundles(), by: \.signingKey.fingerprint).map {
      WaitingDevice(
        fingerprint: $0, account: $1[0].account, bundles: $1.count, since: $1[0].received)
    }.sorted { ($0.since, $0.fingerprint) < ($1.since, $1.fingerprint) }
  }

  /// Enrols a waiting device, and imports its bundles with no second journey.
  package func approve(
    _ fingerprint: String, account typedAccount: String, receiptsTo medium: Path? = nil
  ) throws -> ImportResult {
    try store.base.transferring {
      let bundles = try waitingBundles(of: fingerprint)
      let first = bundles[0]
      guard first.account.folded == typedAccount.folded else {
        throw SatchelError.invalid(
          "That device signs its work as \(first.account), not \(typedAccount). Nothing was changed.",
          hint: "If it is theirs, approve it with --account \(first.account).")
      }
      try store.change { ledger in
        guard try store.device(first.signingKey.partyID) == nil else { return }
        var book = try AccountBook(store)
        try enrol(
          first.signingKey, recipient: first.recipient,
          for: book.ensure(Invitee(account: first.account), ledger), ledger)
      }
      let importer = Importer(
        self, options: ImportOptions(receipts: medium.map(ImportOptions.Receipts.on) ?? .none))
      let result = try importer.run(over: bundles.map(path))
      // One that was refused stays, since it may be the only copy of somebody's work.
      let refused = Set(result.files.filter { $0.status == .refused }.map(\.path))
      try forget(bundles.filter { !refused.contains(path(of: $0)) })
      return result
    }
  }

  /// Throws a stranger's waiting bundles away, and returns how many there were.
  package func discardWaiting(_ fingerprint: String) throws -> Int {
    try store.base.transferring {
      let bundles = try waitingBundles(of: fingerprint)
      try forget(bundles)
      return bundles.count
    }
  }

  var waitingFolder: Path { folder / "waiting" }

  func path(of bundle: WaitingBundle) -> Path {
    waitingFolder / Medium.name(of: .bundle, sha256: bundle.fileHash)
  }

  /// Returns whether there was room.
  func keepWaiting(_ header: BundleHeader, file: any SharedSource) throws -> Bool {
    let waiting = try store.waitingBundles()
    let bundle = WaitingBundle(
      fileHash: try Digest(reading: file), signingKey: header.sender,
      recipient: header.recipient.description,
      account: header.account, size: file.size, received: environment.now())
    if waiting.contains(where: { $0.fileHash == bundle.fileHash }),
      environment.files.exists(path(of: bundle))
    {
      return true
    }
    guard try waiting.reduce(file.size, { $0 + $1.size }) <= store.settings().quarantineBytes else {
      return false
    }
    try environment.files.makeFolders(waitingFolder, isPrivate: true)
    try environment.writeWhole(path(of: bundle), replacing: true) { try file.stream(to: $0) }
    try store.change { ledger in
      try store.insert(bundle)
      try ledger.append(.waiting, ["deviceId": header.deviceID, "fileHash": bundle.fileHash])
    }
    return true
  }

  private func waitingBundles(of typed: String) throws -> [WaitingBundle] {
    let wanted = typed.trimmed.hasPrefix("SHA256:") ? typed.trimmed : "SHA256:" + typed.trimmed
    let bundles = try store.waitingBundles().filter { $0.signingKey.fingerprint == wanted }
    guard !bundles.isEmpty else {
      throw SatchelError(
        .notFound, "No device with the fingerprint \(typed) is waiting.",
        hint:
          "`satchel depot review` lists them. Give the whole fingerprint, as the device's `status` shows it."
      )
    }
    return bundles
  }

  private func forget(_ bundles: [WaitingBundle]) throws {
    try store.change { ledger in
      for bundle in bundles {
        try store.remove(bundle)
        try ledger.append(
          .waiting,
          ["deviceId": bundle.signingKey.partyID, "fileHash": bundle.fileHash, "removed": true])
      }
    }
    for bundle in bundles { try environment.files.remove(path(of: bundle)) }
  }
}
