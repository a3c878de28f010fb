import SatchelCore
import SatchelPlatform
import Synchronization
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct OrderedWorkTests {
  @Test(arguments: [0, 1, 2, 1000]) func resultsArriveInOrder(count: Int) throws {
    var results: [Int] = []
    try workInOrder(on: 0..<count) {
      $0 * 2
    } consume: {
      results.append($0)
    }
    #expect(results == (0..<count).map { $0 * 2 })
  }

  @Test func theFirstErrorEndsTheRunAndLittleIsDoneAhead() {
    let started = Mutex(0)
    var results: [Int] = []
    let error = failure {
      try workInOrder(on: 0..<100_000) { number in
        started.withLock { $0 += 1 }
        if number >= 5 { throw SatchelError.invalid("\(number)") }
        return number
      } consume: {
        results.append($0)
      }
    }
    #expect(error?.message == "5")
    #expect(results == [0, 1, 2, 3, 4])
    #expect(started.withLock { $0 } <= 8 + 2 * coreCount)
  }
}
