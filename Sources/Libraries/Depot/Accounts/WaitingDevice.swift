import SatchelCore
import SatchelCrypto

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

extension WaitingDevice {
  /// The senders of these bundles, those that have waited longest first.
  static func all(sending bundles: [WaitingBundle]) -> [Self] {
    let devices = Dictionary(grouping: bundles, by: \.signingKey.fingerprint).map {
      fingerprint, bundles in
      Self(
        fingerprint: fingerprint, account: bundles[0].account, bundles: bundles.count,
        since: bundles[0].received)
    }
    return devices.sorted { ($0.since, $0.fingerprint) < ($1.since, $1.fingerprint) }
  }
}
