import SatchelCore
import SatchelCrypto

/// The functions of chance.
///
/// A rule is run again after every answer. So what is not stored is drawn from the report's ID, and
/// comes out the same each time: a list in random order does not jump about.
extension Evaluator {
  func chanceResult(of call: XPath.Call, _ arguments: [Value], _ focus: Focus) throws -> Value {
    try spend(50)
    let origin = "\(context.reportID) \(focus.origin.name) \(call.offset) \(focus.position ?? 0)"
    let seed = focus.isStored ? context.random(32) : Digest(of: Bytes(origin)).bytes
    switch call.function {
    case .random: return .number(Double(UInt(bitPattern: Self.bits(of: seed)) >> 11) / 0x1p53)
    case .uuid where arguments.isEmpty: return .text(seed.asRandomUUID)
    case .uuid:
      let length = max(0, try number(arguments[0]).javaInt)
      try Limit.payloadBytes.check(length)
      let letters = Bytes("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")
      var generator = ParkMiller(seed: Self.bits(of: seed))
      return .text((0..<length).map { _ in letters[generator.next(below: letters.count)] }.text)
    default:
      let given = try arguments.dropFirst().first.map(self.seed)
      return .nodes(try shuffled(nodes(arguments[0]), seed: given ?? Self.bits(of: seed)))
    }
  }

  /// Text that is no number is hashed.
  private func seed(from value: Value) throws -> Int {
    let (number, text) = try (number(value), text(value))
    // JavaRosa rounds the hash to a Double before it takes the remainder.
    let seed =
      number.isNaN
      ? (text.isEmpty ? 0 : Double(Self.bits(of: Digest(of: Bytes(text)).bytes))) : number
    return Int(
      exactly: seed.rounded(.towardZero).truncatingRemainder(dividingBy: Double(ParkMiller.modulus))
    ) ?? 0
  }

  /// The "inside-out" shuffle of Fisher and Yates, as the specification asks.
  private func shuffled(_ nodes: [Node], seed: Int) throws -> [Node] {
    try spend(nodes.count / 4)
    var generator = ParkMiller(seed: seed)
    var result = nodes
    for index in nodes.indices { result.swapAt(index, generator.next(below: index + 1)) }
    return result
  }

  private static func bits(of bytes: Bytes) -> Int {
    bytes.prefix(8).reduce(0) { $0 << 8 | Int($1) }
  }

}

/// The generator that the specification names, so that a seed gives the same order on a phone.
private struct ParkMiller {
  static let modulus = 2_147_483_647
  private var state: Int

  init(seed: Int) {
    state = seed % Self.modulus
    if state <= 0 { state += Self.modulus - 1 }
    state = max(1, state)
  }

  mutating func next(below bound: Int) -> Int {
    state = state * 16807 % Self.modulus
    return Int(Double(state - 1) / Double(Self.modulus - 1) * Double(bound))
  }
}
