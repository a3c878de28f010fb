import SatchelCore
import SatchelCrypto

/// Finds the device that a person means, by its ID, its fingerprint or what its app calls it.
struct DeviceLookup {
  let db: DepotReadTransaction

  /// An app chooses its own name, so that never outranks an ID or a fingerprint.
  func device(matching typed: String) throws -> EnrolledDevice {
    let devices = try db.devices()
    let text = typed.trimmed
    if let device = devices.first(where: {
      $0.id.description == text.lowercased() || (!$0.isKeyless && $0.signingKey.fingerprint == text)
    }) {
      return device
    }
    let named = devices.filter { $0.keylessName == text }
    let id =
      try named.isEmpty ? db.deviceID(matching: text) : try? db.deviceID(matching: text)
    let fitting = named + devices.filter { $0.id == id && $0.keylessName != text }
    guard fitting.count == 1 else {
      throw SatchelError(
        .ambiguousID, tr("\(typed) fits more than one device."),
        hint:
          tr(
            "Give its whole ID: \(fitting.map { "\($0.id) (\($0.account))" }.joined(separator: ", "))."
          )
      )
    }
    return fitting[0]
  }
}
