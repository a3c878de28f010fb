import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Makes room for what is on its way from or to a phone.
package struct PhoneSpools {
  let store: DeviceStore
  let scratch: ScratchFolder
  let isLocked: Bool
  let environment: Environment

  /// It leaves the room that is kept for reports, and is sealed if the store is locked.
  package func make() throws -> any Spooling {
    let floor = try store.read { try $0.syncState().settings.storageFloorBytes }
    let spool = Spool(in: scratch.path, environment, memoryBytes: 1 << 18, keepingFree: floor)
    return isLocked ? SealedSpool(spool, random: environment.random) : spool
  }
}
