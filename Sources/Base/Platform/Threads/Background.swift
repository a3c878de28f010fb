import Dispatch

/// Runs work that blocks on a thread of its own.
///
/// Swift's shared pool and Dispatch's global queues have only one thread for each core, so work
/// that waits for a disk would starve them. A serial queue of its own is given a thread at once.
package func runInBackground(_ work: @escaping @Sendable () -> Void) {
  DispatchQueue(label: "satchel.background", qos: .userInitiated).inherit(work)
}
