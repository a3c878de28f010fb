import SatchelCore
import SatchelFormat
import SatchelPlatform

/// What one export may put on a medium (X3).
struct ExportRoom {
  /// The medium as the export found it.
  let volume: Volume
  /// The room for the receipts of the bundles that were there already, whoever wrote them.
  let promisedBytes: Int
  /// What its `BundleExtras` add to each bundle.
  let extraBytes: Int
  let options: ExportOptions
  let parity: (any ParityCodec)?

  /// Whether the planned bundles fit beside those written, with room left for every receipt.
  func holds(_ planned: [BundleLoad], after written: [BundleLoad] = [], writtenBytes: Int = 0)
    -> Bool
  {
    let bytes = planned.reduce(writtenBytes) { $0 + fileBytes(of: $1) }
    let receipts = (written + planned).reduce(promisedBytes) {
      $0 + ReceiptRoom.needed(forReceiptOf: $1.receiptBytes, on: volume)
    }
    // For the depot's other news, and for the blocks that files and folders only partly fill.
    let news = min(1 << 20, volume.freeBytes / 16)
    let blocks = 2 * (written.count + planned.count + 1) * volume.blockBytes
    return bytes <= options.maxBytes ?? .max && bytes + receipts + news + blocks <= volume.freeBytes
  }

  /// As a bundle with its parity.
  func fileBytes(of load: BundleLoad) -> Int {
    let size = load.bundleBytes + extraBytes
    return size + (parity?.paritySize(forFileOf: size, percent: options.parityPercent) ?? 0)
  }
}
