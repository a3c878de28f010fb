import FuzzTargets
import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ParserPropertyTests {
  /// A target stops the process if it crashes or breaks one of its properties.
  @Test(arguments: FuzzTarget.all.map(\.name))
  func validInputParsesAndMangledInputIsOnlyEverAnError(name: String) throws {
    let target = try #require(FuzzTarget.all.first { $0.name == name })
    let seeds = try target.seeds(Seeds(samples: projectFolder / "samples"))
    let random = Seeded(name.utf8.reduce(0) { $0 + Int($1) })
    #expect(seeds.contains { seed in failure { try target.run(seed) } == nil })
    let tokens = [
      "-", "0", "99999999999999999999", "1e999", "\"", "\\u", "{", "[", "]", ",", "\n", "null",
      "\u{0}", "(", "é",
    ].map(Bytes.init)
    for round in 0..<300 {
      var bytes = seeds[round % seeds.count]
      for _ in 0...random.below(3) where !bytes.isEmpty {
        let start = random.below(bytes.count)
        let range = start..<min(bytes.count, start + random.below(8))
        switch random.below(5) {
        case 0: bytes[start] ^= 1 << random.below(8)
        case 1: bytes.removeSubrange(range)
        case 2: bytes.removeSubrange(start...)
        case 3: bytes.insert(contentsOf: bytes[range], at: random.below(bytes.count))
        default: bytes.replaceSubrange(range, with: tokens[random.below(tokens.count)])
        }
      }
      try? target.run(bytes)
    }
  }
}
