import SatchelCore

package struct ExportOptions: Sendable {
  package static let parityPercents = 0...100

  /// The most that this export writes, parity included.
  package var maxBytes: Int?
  package var parityPercent: Int

  package init(maxBytes: Int? = nil, parityPercent: Int = MediaTools.defaultParityPercent) {
    self.maxBytes = maxBytes
    self.parityPercent = parityPercent
  }
}
