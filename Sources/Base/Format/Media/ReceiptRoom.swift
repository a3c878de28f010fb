import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// How much of a stick a receipt takes. Devices leave that much, and the depot shares it out.
package enum ReceiptRoom {
  /// A receipt's manifest, signature and settings, with room for a little news.
  package static let leastBytes = 16_000
  /// A verdict, with the line that names its operation as the head.
  package static let bytesForVerdict = 260 + NamedHead.bytes
  package static let bytesForHolding = 100

  private static let noteName = "satchel-receipt-room"
  /// Parity is at most a fourteenth of its file, and this much more for a small one.
  private static let leastParityBytes = 13_000
  /// The verdicts and holdings for the most that one bundle holds.
  private static let mostVerdictBytes = 20_000 * bytesForVerdict + 10_000 * bytesForHolding

  /// The room for a receipt of this size with its parity.
  package static func needed(forReceiptOf size: Int, on volume: Volume) -> Int {
    volume.roomTaken(byFileOf: size) + volume.roomTaken(byFileOf: size / 14 + leastParityBytes)
  }

  /// The size of the largest receipt that surely fits in `room` with its parity.
  package static func largestReceipt(in room: Int, on volume: Volume) -> Int {
    max(0, room - leastParityBytes - 2 * volume.blockBytes) / 15 * 14
  }

  /// Tells other devices, which cannot open a bundle, how large its receipt will be.
  package static func note(receiptBytes: Int) -> AgeNote {
    AgeNote(name: noteName, value: String(receiptBytes))
  }

  /// The room for the receipt of a bundle that lies on a stick.
  package static func needed(
    forBundle find: Medium.Find, on volume: Volume, _ files: any FileSystem
  )
    -> Int
  {
    let note = (try? files.open(find.path)).flatMap { AgeNote.value(named: noteName, in: $0) }
    if let size = note.flatMap({ Int(digits: $0.utf8) }) {
      // A damaged note must not block the stick.
      return needed(forReceiptOf: min(size, leastBytes + 2 * find.size), on: volume)
    }
    // With no note, leave room for the verdicts, which are under a third of their operations.
    let size = leastBytes + min(find.size / 3, mostVerdictBytes)
    return find.isClaimed ? needed(forReceiptOf: size, on: volume) : 0
  }
}
