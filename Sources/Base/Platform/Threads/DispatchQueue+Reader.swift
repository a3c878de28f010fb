import Dispatch
import SatchelCore

extension DispatchQueue {
  /// Runs work that speaks to the same `Reader` as the thread that asks for it.
  func inherit(group: DispatchGroup? = nil, _ work: @escaping @Sendable () -> Void) {
    async(group: group) { [reader = Reader.current] in
      reader == nil ? work() : Reader.$current.withValue(reader, operation: work)
    }
  }
}
