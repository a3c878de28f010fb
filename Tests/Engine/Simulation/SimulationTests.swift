import Foundation
import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

struct SimulationTests {
  private static let variables = ProcessInfo.processInfo.environment
  private static let startTime = Int(Date().timeIntervalSince1970) * 1000

  private func run(seed: Int, template: World) throws {
    let simulation = try Simulation(seed: seed, template: template)
    simulation.shipping = try Shipping(seed: seed, from: simulation.world)
    if seed.isMultiple(of: 3) { simulation.thief = Thief(seed: seed) }
    if seed.isMultiple(of: 2) { simulation.listing = Listing(seed: seed) }
    do {
      try simulation.run(steps: 50)
    } catch {
      Issue.record(
        "Seed \(seed) failed: \(error)\nRepeat it with `make soak SEED=\(seed)`. Its steps:\n\(simulation.log.joined(separator: "\n"))"
      )
    }
  }

  @Test(.failsOnHang, arguments: 0..<4)
  func noHistoryLosesOrDoublesAReport(part: Int) throws {
    let template = try Simulation.template()
    for seed in part * 9..<(part + 1) * 9 { try run(seed: seed, template: template) }
  }

  /// A refill brought back a visit to an erased row, and passed over an erasure whose notice was lost.
  /// A restored depot kept a visit to a row whose report it had erased first.
  @Test(.failsOnHang, arguments: [1_799_100_001_362, 1_799_100_001_999, 9_100_310])
  func aHistoryThatOnceFailedHolds(seed: Int) throws {
    try run(seed: seed, template: Simulation.template())
  }

  /// Each core takes every nth seed, until the time or the count is reached.
  @Test(
    .enabled(if: variables["SOAK_SECONDS"] != nil, "`make soak` runs it"), arguments: 0..<coreCount)
  func soak(core: Int) throws {
    func number(_ name: String) -> Int? { Self.variables[name].flatMap { Int($0) } }
    let first = number("SOAK_SEED") ?? Self.startTime
    let count = number("SOAK_SEEDS") ?? (number("SOAK_SEED") == nil ? nil : 1)
    let deadline = count == nil ? Date() + Double(number("SOAK_SECONDS") ?? 60) : .distantFuture
    let template = try Simulation.template()
    var done = 0
    for seed in stride(from: first + core, to: count.map { first + $0 } ?? .max, by: coreCount) {
      guard Date() < deadline else { break }
      try run(seed: seed, template: template)
      done += 1
    }
    print("Core \(core) ran \(done) seeds, from \(first + core) in steps of \(coreCount).")
  }
}
