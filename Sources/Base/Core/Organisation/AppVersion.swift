/// A version such as `1.4.2`. Missing parts count as zero, and a suffix after `-` or `+` is ignored.
package struct AppVersion: Comparable, Sendable, CustomStringConvertible {
  /// This release of Satchel.
  package static let current = Self(parts: [2, 0, 0])
  package static let lowest = Self(parts: [0, 0, 0])

  private let parts: [Int]

  private init(parts: [Int]) { self.parts = parts }

  package init?(_ text: String) {
    let pieces = text.prefix { $0 != "-" && $0 != "+" }.split(
      separator: ".", omittingEmptySubsequences: false)
    let numbers = pieces.compactMap { Int(digits: $0.utf8) }
    guard numbers.count == pieces.count, numbers.count <= 3 else { return nil }
    parts = Array((numbers + [0, 0]).prefix(3))
  }

  package var description: String { parts.map(String.init).joined(separator: ".") }

  package static func < (left: Self, right: Self) -> Bool {
    left.parts.lexicographicallyPrecedes(right.parts)
  }
}

extension AppVersion: JSONText {
  package static var spelling: String { tr("a version such as 1.2.0") }
}
