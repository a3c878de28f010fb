import SatchelCore

/// How some numbers are spread.
package struct NumberSpread: Sendable {
  /// One bar of a histogram.
  package struct Bin: Sendable {
    package let from: Double
    package let below: Double
    package let count: Int
  }

  private static let mostBins = 16.0

  package let minimum: Double
  package let median: Double
  package let mean: Double
  package let maximum: Double
  /// In order, each once.
  private var values: [(value: Double, count: Int)] = []

  /// Nil if there are none.
  init?(_ numbers: [(value: Double, count: Int)]) {
    guard !numbers.isEmpty else { return nil }
    var values: [(value: Double, count: Int)] = []
    for number in numbers.sorted(by: { $0.value < $1.value }) {
      if values.last?.value == number.value {
        values[values.count - 1].count += number.count
      } else {
        values.append(number)
      }
    }
    let total = values.reduce(0) { $0 + $1.count }
    func value(atRank rank: Int) -> Double {
      var passed = 0
      return values.first {
        passed += $0.count
        return passed > rank
      }?.value ?? 0
    }
    self.values = values
    minimum = values[0].value
    maximum = values[values.count - 1].value
    median = value(atRank: (total - 1) / 2) / 2 + value(atRank: total / 2) / 2
    mean = values.reduce(0) { $0 + $1.value * Double($1.count) } / Double(total)
  }

  /// Those that come more than once, the most common first.
  var shared: [(value: Double, count: Int)] {
    values.filter { $0.count > 1 }.sorted(on: { -$0.count })
  }

  package var areWhole: Bool { values.allSatisfy { $0.value == $0.value.rounded() } }

  /// Their width is 1, 2 or 5 times a power of ten. Empty where doubles are too coarse for that.
  package var bins: [Bin] {
    // By way of text, so that an edge is just the number that a filter reads.
    func number(_ digits: Int, _ power: Int) -> Double { Double("\(digits)e\(power)") ?? 0 }

    let least = max((maximum - minimum) / Self.mostBins, areWhole ? 1 : 0.001)
    let widths = (-3...15).lazy.flatMap { power in [1, 2, 5].map { (digit: $0, power: power) } }
    guard max(-minimum, maximum) < 1e15,
      let (digit, power) = widths.first(where: { number($0.digit, $0.power) >= least })
    else { return [] }

    func edge(_ step: Int) -> Double { number(step * digit, power) }
    var step = Int((minimum / edge(1)).rounded(.down))
    if edge(step) > minimum { step -= 1 }
    var bins: [Bin] = []
    var rest = values[...]
    while !rest.isEmpty {
      let below = edge(step + 1)
      let inside = rest.prefix { $0.value < below }
      rest = rest[inside.endIndex...]
      if !bins.isEmpty || !inside.isEmpty {
        bins.append(Bin(from: edge(step), below: below, count: inside.reduce(0) { $0 + $1.count }))
      }
      step += 1
    }
    return bins
  }
}

extension Double {
  /// As much of a mean as a person wants to read.
  package var shortened: Double {
    magnitude < 0.1 ? (self * 1e6).rounded() / 1e6 : (self * 100).rounded() / 100
  }
}
