import SatchelCore
import SatchelCrypto

/// Who may sign an operation for a depot (V1). Whoever checks an operation asks here.
package struct Signers: Sendable {
  package struct Signer: Sendable {
    /// As the depot spells it.
    package let account: String
    package let key: PublicKey
  }

  package let depot: DepotKeys
  package private(set) var devices: [PartyID: Signer] = [:]

  package init(depot: DepotKeys) { self.depot = depot }

  package mutating func enrol(_ device: PartyID, for account: String, key: PublicKey) {
    devices[device] = Signer(account: account, key: key)
  }

  /// The party whose signature an operation must have. Nil if nobody may sign it as it stands.
  ///
  /// A device signs for its own account. The depot signs for a person there, and for an app with no
  /// keys, and such an operation must say so.
  package func signer(of operation: ReportOperation, signature: Signature) -> Signer? {
    let author = operation.author
    guard author.depotID == depot.id else { return nil }
    let device = devices[author.deviceID]
    let depotKey = depot.key(for: signature)
    if let keyless = operation.keyless {
      let isThatApp = author.deviceID == PartyID(keyless: keyless.deviceID, of: author.account)
      return isThatApp ? Signer(account: device?.account ?? author.account, key: depotKey) : nil
    }
    if author.deviceID == depot.id { return Signer(account: author.account, key: depotKey) }
    guard let device, !depot.all.contains(device.key),
      device.account.isSameAccount(as: author.account)
    else {
      return nil
    }
    return device
  }

  /// The same, and nil too unless the line has that party's signature.
  package func signer(of operation: ReportOperation, checking signed: SignedLine, hash: Digest)
    -> Signer?
  {
    guard let signer = signer(of: operation, signature: signed.signature),
      signed.signature.isValid(for: signed.line, hash: hash, by: signer.key, as: .operation)
    else { return nil }
    return signer
  }
}

extension String {
  /// Folding is slow, and two spellings are nearly always the same.
  package func isSameAccount(as other: String) -> Bool { self == other || folded == other.folded }
}

extension PartyID {
  /// The ID of an account's device that has no keys.
  package init(keyless name: String, of account: String) {
    self.init(derivedFrom: Digest(of: [account.folded, name].json.line))
  }
}
