import Foundation
import Testing

struct SimulationTests {
  private static let variables = ProcessInfo.processInfo.environment

  private func run(seed: Int, template: World) throws {
    let simulation = try Simulation(seed: seed, template: template)
    do { try simulation.run(steps: 50) } catch {
      Issue.record(
        "Seed \(seed) failed: \(error)\nRepeat it with `make soak SEED=\(seed)`. Its steps:\n\(simulation.log.joined(separator: "\n"))"
      )
    }
  }

  @Test(arguments: 0..<4) func noHistoryLosesOrDoublesAReport(part: Int) throws {
    let template = try Simulation.template()
    for seed in part * 50..<(part + 1) * 50 { try run(seed: seed, template: template) }
  }

  @Test(.enabled(if: variables["SOAK_SECONDS"] != nil, "`make soak` runs it")) func soak() throws {
    let template = try Simulation.template()
    if let seed = Self.variables["SOAK_SEED"].flatMap(Int.init) {
      return try run(seed: seed, template: template)
    }
    let (first, end) = (
      Int(Date().timeIntervalSince1970) * 1000,
      Date() + (Self.variables["SOAK_SECONDS"].flatMap(Double.init) ?? 60)
    )
    var seed = first
    while Date() < end {
      try run(seed: seed, template: template)
      seed += 1
    }
    print("Ran the seeds \(first) to \(seed - 1).")
  }
}
