import Glibc

/// A POSIX thread. Whoever starts one joins or detaches it.
struct Thread {
  static let unavailable = SatchelError(
    .ioError, "The system would not start a thread.", hint: "Close other programs and try again.")

  private final class Body {
    let run: () -> Void
    init(_ run: @escaping () -> Void) { self.run = run }
  }

  private var handle = pthread_t()

  init(_ run: @escaping () -> Void) throws {
    let body = Unmanaged.passRetained(Body(run))
    let status = pthread_create(
      &handle, nil,
      { pointer in
        pointer.map { Unmanaged<Body>.fromOpaque($0).takeRetainedValue() }?.run()
        return nil
      }, body.toOpaque())
    guard status == 0 else {
      body.release()
      throw Self.unavailable
    }
  }

  func join() { pthread_join(handle, nil) }
  func detach() { pthread_detach(handle) }
}

/// Runs work that blocks on a thread of its own.
package func runInBackground(_ work: @escaping @Sendable () -> Void) throws {
  try Thread(work).detach()
}

/// A lock on which threads can wait for a condition.
final class Monitor {
  private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
  private let condition = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)

  init() {
    pthread_mutex_init(mutex, nil)
    pthread_cond_init(condition, nil)
  }

  deinit {
    pthread_cond_destroy(condition)
    pthread_mutex_destroy(mutex)
    condition.deallocate()
    mutex.deallocate()
  }

  func change(_ body: () -> Void) { change(when: { true }, then: body) }

  /// Waits until `isReady`, runs `body` under the lock, and wakes all who wait.
  func change<Value>(when isReady: () -> Bool, then body: () -> Value) -> Value {
    pthread_mutex_lock(mutex)
    while !isReady() { pthread_cond_wait(condition, mutex) }
    let value = body()
    pthread_mutex_unlock(mutex)
    pthread_cond_broadcast(condition)
    return value
  }
}
