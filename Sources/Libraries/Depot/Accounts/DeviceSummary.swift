import SatchelCore
import SatchelCrypto

/// A device, as the depot knows it.
public struct DeviceSummary: Identifiable, Sendable, JSONRepresentable {
  /// Something about a device that a person should look into.
  public struct Flag: Sendable {
    /// Its stable name, such as `QUIET` or `CLONED`.
    public let code: String
    /// What to do, in English.
    public let advice: String
  }

  /// The device's ID.
  public let id: PartyID
  /// The account that it works for.
  public let account: String
  /// Nil for an app with no keys.
  package let signingKey: PublicKey?
  /// What an app with no keys calls it.
  package let keylessName: String?
  /// Whether its work is no longer accepted.
  public let isRevoked: Bool
  /// When its last bundle or request came.
  public let lastHeard: Timestamp?
  package let appVersion: String?
  /// Whether its store is locked, as of its last bundle. Nil if it has not said.
  public let isLocked: Bool?
  /// What a person should look into.
  public let flags: [Flag]

  /// The OpenSSH fingerprint of its signing key, or nil for an app with no keys.
  public var fingerprint: String? { signingKey?.fingerprint }

  package var json: JSONValue {
    .record([
      "deviceId": id, "account": account, "fingerprint": signingKey?.fingerprint,
      "signingKey": signingKey, "keyless": keylessName,
      "revoked": isRevoked, "lastHeard": lastHeard, "appVersion": appVersion, "locked": isLocked,
      "flags": flags.map(\.code),
      "advice": flags.map(\.advice),
    ])
  }
}
