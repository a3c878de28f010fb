import SatchelCore
import SatchelCrypto

/// What a bundle's manifest says of the device that made it.
package struct BundleHeader: Sendable {
  /// A depot that writes format 1 keeps these back from a device that does not list them.
  package static let optionalSections = ["done", "xforms", "reviews", "erasures"]

  package var depotID: PartyID
  package var sender: PublicKey
  package var account: String
  /// From the invite. It matters only until the depot has enrolled the device.
  package var token: String
  package var recipient: AgeRecipient
  package var exportNumber: Int
  package var checkpoint: SignedCheckpoint
  package var appID = "satchel"
  package var appVersion: String
  /// The newest format of receipt that the device reads.
  package var reads = FileKind.receipt.format
  /// Whether the release that read its invite took every section of it.
  package var hasReadWholeInvite = true
  /// Heads that a receipt only named, and that the device does not have.
  package var lackedHeads: [NamedHead] = []
  /// Whether its store is locked. Nil if it does not say.
  package var isLocked: Bool?
  /// All that the device has followed (K4).
  package var keyChanges: [KeyChange] = []
  package var deviceTime: Timestamp

  package init(
    depotID: PartyID, sender: PublicKey, account: String, token: String, recipient: AgeRecipient,
    exportNumber: Int, checkpoint: SignedCheckpoint, appVersion: String, deviceTime: Timestamp
  ) {
    self.depotID = depotID
    self.sender = sender
    self.account = account
    self.token = token
    self.recipient = recipient
    self.exportNumber = exportNumber
    self.checkpoint = checkpoint
    self.appVersion = appVersion
    self.deviceTime = deviceTime
  }

  package init(_ manifest: Manifest) throws {
    let json = manifest.fields
    try self.init(
      depotID: manifest.depotID, sender: manifest.sender, account: json.get("account"),
      token: json.get("token"),
      recipient: json.get("recipient"), exportNumber: json.get("exportNumber"),
      checkpoint: json.get("checkpoint"),
      appVersion: json.get("appVersion"), deviceTime: json.get("deviceTime"))
    appID = try json.get("appId")
    reads = try json.get("reads")
    let enrolledWith: [String] = try json.optional("enrolledWith") ?? []
    hasReadWholeInvite = enrolledWith.contains("xforms")
    lackedHeads = try json.optional("lackedHeads") ?? []
    isLocked = try json.optional("locked")
    keyChanges = try json.keyChanges()
    try Limit.lackedHeads.check(lackedHeads.count)
    guard [account, token, appID, appVersion].allSatisfy({ $0.utf8.count <= 1000 }) else {
      throw SatchelError.invalid(tr("a name in it is too long."))
    }
  }

  package var deviceID: PartyID { sender.partyID }

  package func manifest(kind: FileKind = .bundle, adding extra: JSONValue = .emptyObject)
    -> Manifest
  {
    let fields = JSONValue.record([
      "account": account, "token": token, "recipient": recipient, "exportNumber": exportNumber,
      "checkpoint": checkpoint, "appId": appID, "appVersion": appVersion, "reads": reads,
      "understands": Self.optionalSections,
      "enrolledWith": hasReadWholeInvite ? Self.optionalSections : [], "deviceTime": deviceTime,
    ]).adding(
      .sparse(["lackedHeads": lackedHeads.isEmpty ? nil : lackedHeads, "locked": isLocked]))
    return Manifest(
      kind: kind, depotID: depotID, sender: sender, addressee: depotID.description,
      fields: fields.adding(JSONValue(keyChanges: keyChanges)).adding(extra))
  }
}
