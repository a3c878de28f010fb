import Synchronization

/// How a `Device` opens its store for each thread. That changes when the store is locked.
final class StoreAccess: Sendable {
  let current: Mutex<(open: DeviceEngine.Opener, isLocked: Bool)>

  init(like engine: DeviceEngine) { current = Mutex((engine.opener, engine.isLocked)) }

  func follow(_ engine: DeviceEngine) {
    let next = (engine.opener, engine.isLocked)
    current.withLock { $0 = next }
  }
}
