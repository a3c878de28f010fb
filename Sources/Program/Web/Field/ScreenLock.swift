import SatchelApp
import SatchelCore
import Synchronization

/// Shuts a locked store's screens when they are left alone. The store itself stays open behind
/// them, so that phones are still served and a sync goes on.
final class ScreenLock: Sendable {
  static let idleSeconds = 600

  /// What a page asks for by itself, with nobody there.
  private static let unattendedPages = ["strip", "pickup", "watch"]
  /// A page that wakes after its time may still save what it has, just before it asks.
  private static let savingPages = ["answer", "upload"]

  private let now: @Sendable () -> Timestamp
  private let state: Mutex<(lastUse: Timestamp, isShut: Bool)>

  init(now: @escaping @Sendable () -> Timestamp) {
    self.now = now
    state = Mutex((now(), false))
  }

  func open() { state.withLock { $0 = (now(), false) } }
  func shut() { state.withLock { $0.isShut = true } }

  /// Whether a request may go through. One that a person made counts as use.
  func admits(_ request: Request) -> Bool {
    let time = now()
    return state.withLock { state in
      // A clock that is set back must not hold the screens open.
      let isDue =
        abs(time.millisecondsSince1970 - state.lastUse.millisecondsSince1970) >= Self.idleSeconds
        * 1000
      if isDue, !Self.savingPages.contains(request.page) { state.isShut = true }
      let isUse = !Self.unattendedPages.contains(request.page) || request["used"] != nil
      if !isDue, isUse { state.lastUse = time }
      return !state.isShut
    }
  }
}
