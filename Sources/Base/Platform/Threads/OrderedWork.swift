import Dispatch
import Synchronization

/// How many cores this machine has.
package let coreCount = System.coreCount

/// Runs `work` on all cores, and hands the results to `consume` in order, on the calling thread.
///
/// `next` is called by one worker at a time until it returns nil, while `consume` runs, so the two
/// must not share a database connection. Only `ahead` results exist at once, which keeps memory flat.
/// The first error, in order, ends the run.
package func workInOrder<Input: Sendable, Output: Sendable>(
  ahead: Int = 2 * coreCount + 2, threads: Int = coreCount, next: () throws -> Input?,
  work: @Sendable (Input) throws -> Output, consume: (Output) throws -> Void
) throws {
  guard let first = try next() else { return }
  // Most runs have one item, which is not worth a thread.
  let second = Result { try next() }
  if case .success(nil) = second { return try consume(work(first)) }
  var taken = [second, .success(first)]
  try withoutActuallyEscaping(next) { next in
    try withoutActuallyEscaping(work) { work in
      let run = OrderedRun(ahead: ahead, next: { try taken.popLast()?.get() ?? next() }, work: work)
      try run.consumeAll(threads: min(threads, ahead), consume)
    }
  }
}

/// The same, for inputs that are all at hand.
package func workInOrder<Input: Sendable, Output: Sendable>(
  on inputs: some Sequence<Input>, ahead: Int = 2 * coreCount + 2,
  work: @Sendable (Input) throws -> Output,
  consume: (Output) throws -> Void
) throws {
  var iterator = inputs.makeIterator()
  try workInOrder(ahead: ahead, next: { iterator.next() }, work: work, consume: consume)
}

/// Workers take inputs in turn, and leave each result in a ring of slots for the consumer.
///
/// It is unchecked because `next` need not be `Sendable`: `nextPosition`'s lock lets one thread
/// at a time call it.
private final class OrderedRun<Input: Sendable, Output: Sendable>: @unchecked Sendable {
  /// Holds the result for one position at a time. A success of nil is the end of the inputs.
  private final class Slot: Sendable {
    let result = Mutex<Result<Output?, any Error>?>(nil)
    let isFilled = DispatchSemaphore(value: 0)
  }

  private let next: () throws -> Input?
  private let work: (Input) throws -> Output
  private let slots: [Slot]
  /// Counts the slots that no worker has claimed.
  private let freeSlots = DispatchSemaphore(value: 0)
  private let nextPosition = Mutex(0)
  private let isOver = Atomic(false)

  init(ahead: Int, next: @escaping () throws -> Input?, work: @escaping (Input) throws -> Output) {
    self.next = next
    self.work = work
    slots = (0..<ahead).map { _ in Slot() }
    for _ in slots { freeSlots.signal() }
  }

  func consumeAll(threads: Int, _ consume: (Output) throws -> Void) throws {
    let workers = DispatchGroup()
    for _ in 0..<threads {
      // The closures are only lent to this run, so no queue may hold it after its worker has left.
      let run = Unmanaged.passUnretained(self)
      DispatchQueue(label: "satchel.worker").inherit(group: workers) {
        run.takeUnretainedValue().serve()
      }
    }
    defer {
      isOver.store(true, ordering: .releasing)
      for _ in 0..<threads { freeSlots.signal() }
      workers.wait()
    }
    for position in 0... {
      let slot = slots[position % slots.count]
      slot.isFilled.wait()
      let result = slot.result.withLock { $0.take() }
      freeSlots.signal()
      guard let output = try result?.get() else { return }
      try consume(output)
    }
  }

  private func serve() {
    while let (position, input) = claim() {
      let result = Result { try input.get().map(work) }
      let slot = slots[position % slots.count]
      slot.result.withLock { $0 = result }
      slot.isFilled.signal()
    }
  }

  /// Waits for a free slot, and takes the next input. Nil once the run is over.
  private func claim() -> (position: Int, input: Result<Input?, any Error>)? {
    freeSlots.wait()
    return nextPosition.withLock { position in
      guard !isOver.load(ordering: .acquiring) else { return nil }
      let input = Result { try next() }
      if (try? input.get()) == nil { isOver.store(true, ordering: .releasing) }
      position += 1
      return (position - 1, input)
    }
  }
}
