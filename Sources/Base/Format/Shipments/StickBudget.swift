import SatchelCore
import SatchelPlatform

/// How much more a stick can take of shipments or refills, with their parity.
package struct StickBudget {
  private let whole: Int
  private var left: Int
  private let blockBytes: Int
  private let parity: (any ParityCodec)?
  private let parityPercent: Int

  /// It leaves room for a receipt.
  package init(for outbox: Outbox, options: ExportOptions, tools: MediaTools) throws {
    let volume = try tools.environment.files.volume(at: outbox.folder)
    let receiptBytes = ReceiptRoom.leastBytes + min(1 << 20, volume.freeBytes / 32)
    let receipt = ReceiptRoom.needed(forReceiptOf: receiptBytes, on: volume)
    whole = min(options.maxBytes ?? .max, volume.freeBytes - receipt)
    left = whole
    // A file, its parity and their staging folders each fill a block only in part.
    blockBytes = whole == options.maxBytes ? 0 : 4 * volume.blockBytes
    parity = tools.parity
    parityPercent = options.parityPercent
  }

  package func fits(_ size: Int) -> Bool { footprint(of: size) <= left }

  /// If it were all that is written now.
  package func fitsAlone(_ size: Int) -> Bool { footprint(of: size) <= whole }

  package mutating func spend(onFileOf size: Int) { left -= footprint(of: size) }

  private func footprint(of size: Int) -> Int {
    size + (parity?.paritySize(forFileOf: size, percent: parityPercent) ?? 0) + blockBytes
  }
}
