import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Makes a device's store from an invite.
package struct DeviceCreator {
  private let folder: Path
  private let environment: Environment

  package init(in folder: Path, environment: Environment = Environment()) {
    self.folder = folder
    self.environment = environment
  }

  /// The device works at once. The depot learns of it with its first bundle.
  ///
  /// - Parameter keyStorage: Locks the store. Without it, the keys lie in the folder as they are.
  package func enrol(invite path: Path, code: InviteCode, keyStorage: (any KeyStorage)? = nil)
    throws -> DeviceEngine
  {
    let invite = try OpenedInvite(at: path, code: code, environment)
    let enrolment = invite.enrolment
    let keys = DeviceKeys(
      pair: KeyPair(random: environment.random),
      dataKey: keyStorage.map { _ in AgeIdentity(random: environment.random) })
    try Store.create(in: folder, as: .device, environment) { unfinished in
      try keys.save(inStore: unfinished, using: keyStorage, environment)
      try DeviceIdentity(enrolment: enrolment, keys: keys).writeRecoveryFile(
        inStore: unfinished, environment)
    } fill: { home in
      try DeviceStore(home, dataKey: keys.dataKey).write { db in
        try invite.begin(in: db)
        try db.save(enrolment)

      }
    }
    return try DeviceEngine(folder, keys: keys, environment)
  }

}
