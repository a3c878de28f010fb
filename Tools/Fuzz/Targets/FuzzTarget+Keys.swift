import SatchelCore
import SatchelCrypto
import SatchelFormat

extension FuzzTarget {
  /// What a restore and a change of keys bring.
  static let keys = [
    FuzzTarget(name: "keys") {
      $0.keyChanges
    } run: { bytes in
      if let code = try? RecoveryCode(typed: bytes.text) {
        precondition((try? RecoveryCode(typed: code.description))?.description == code.description)
      }
      let json = try JSONValue(parsing: bytes)
      _ = try? RefillHeader(json: json)
      _ = (try? ErasureNotice(json: json))?.json
      let changes = try json.keyChanges()
      guard let key = changes.last?.signingKey, let told = DepotKeys(told: key, changes: changes)
      else { return }
      // No seed has a change to other keys that a sheet has signed, and none can be forged.
      let pinned = DepotKeys(Seeds.keys.signing.publicKey)
      precondition((pinned.following(told)?.signingKey).isNil(or: pinned.signingKey))
    }
  ]
}
