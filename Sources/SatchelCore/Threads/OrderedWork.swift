import Glibc

/// How many cores this machine has.
package let coreCount = max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN)))

/// Runs `work` on all cores, and hands the results to `consume` in order, on the calling thread.
///
/// `next` is called by one thread at a time until it returns nil. Only `ahead` results exist at
/// once, which keeps memory flat. The first error, in order, ends the run.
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
  on inputs: some Sequence<Input>, work: @Sendable (Input) throws -> Output,
  consume: (Output) throws -> Void
) throws {
  var iterator = inputs.makeIterator()
  try workInOrder(next: { iterator.next() }, work: work, consume: consume)
}

/// Threads of its own, because the work blocks and must not starve Swift's shared pool.
private final class OrderedRun<Input, Output> {
  private let ahead: Int
  private let next: () throws -> Input?
  private let work: (Input) throws -> Output
  private let monitor = Monitor()
  private var results: [Int: Result<Output?, any Error>] = [:]
  private var (started, consumed) = (0, 0)
  private var (isTaking, isOver) = (false, false)

  init(ahead: Int, next: @escaping () throws -> Input?, work: @escaping (Input) throws -> Output) {
    self.ahead = ahead
    self.next = next
    self.work = work
  }

  func consumeAll(threads count: Int, _ consume: (Output) throws -> Void) throws {
    let threads = (0..<count).map { _ in try? Thread { self.serve() } }
    defer {
      monitor.change { isOver = true }
      for thread in threads { thread?.join() }
    }
    guard threads.contains(where: { $0 != nil }) else { throw Thread.unavailable }
    while true {
      let result = monitor.change {
        results[consumed] != nil
      } then: {
        defer { consumed += 1 }
        return results.removeValue(forKey: consumed)
      }
      guard let output = try result?.get() else { return }
      try consume(output)
    }
  }

  private func serve() {
    while let position = claim() {
      let input = Result { try next() }
      let isLast = (try? input.get()) == nil
      monitor.change { (isTaking, isOver) = (false, isOver || isLast) }
      let output = Result { try input.get().map(work) }
      monitor.change { results[position] = output }
    }
  }

  private func claim() -> Int? {
    monitor.change {
      isOver || (!isTaking && started < consumed + ahead)
    } then: {
      if isOver { return nil }
      isTaking = true
      started += 1
      return started - 1
    }
  }
}
