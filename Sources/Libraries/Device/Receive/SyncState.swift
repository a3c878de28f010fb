import SatchelCore
import SatchelFormat

/// What the device last heard from the depot.
package struct SyncState: Sendable, JSONConvertible {
  package var checkpoint: SignedCheckpoint
  package var settings = Settings()
  package var role: Role
  package var isRevoked = false
  /// Another disk or a head office holds everything up to this length of the ledger.
  package var heldElsewhere = 0
  /// When the latest receipt was applied, by this device's clock, and written, by the depot's.
  package var lastReceipt: Timestamp?
  package var depotTime: Timestamp?

  init(checkpoint: SignedCheckpoint, role: Role) {
    self.checkpoint = checkpoint
    self.role = role
  }

  package init(json: JSONValue) throws {
    try self.init(checkpoint: json.get("checkpoint"), role: json.get("role"))
    settings = try json.get("settings")
    isRevoked = try json.get("revoked")
    heldElsewhere = try json.optional("heldElsewhere") ?? 0
    lastReceipt = try json.optional("lastReceipt")
    depotTime = try json.optional("depotTime")
  }

  package var json: JSONValue {
    .record([
      "checkpoint": checkpoint, "role": role, "settings": settings, "revoked": isRevoked,
      "heldElsewhere": heldElsewhere,
      "lastReceipt": lastReceipt, "depotTime": depotTime,
    ])
  }
}

extension SyncState {
  mutating func update(from header: ReceiptHeader, at now: Timestamp) {
    checkpoint = header.checkpoint
    role = header.role
    isRevoked = header.isRevoked
    heldElsewhere = header.heldElsewhere
    lastReceipt = now
    depotTime = header.depotTime
    settings.minSupportedAppVersion = header.minSupportedAppVersion
  }

  /// Why no new report can be started (R6, D8).
  func barToNewReports(on appVersion: AppVersion) -> SatchelError? {
    if isRevoked {
      return SatchelError(
        .accessRevoked, tr("The depot has revoked this device, so it starts no new reports."),
        hint: tr("Export what it still has, and ask the depot what to do next."))
    }
    guard appVersion < settings.minSupportedAppVersion else { return nil }
    return SatchelError(
      .appVersionUnsupported,
      tr(
        "The depot asks for Satchel \(settings.minSupportedAppVersion) or newer, and this is \(appVersion), so it starts no new reports."
      ),
      hint: tr(
        "Ask the depot for the newer kit on a stick, and run its install.sh. Reports already begun can still be completed and exported."
      ))
  }
}
