/// A file that this depot has written for an archive.
struct WrittenShipment {
  /// It has all in this stretch of the ledger that the archive then lacked.
  let positions: Range<Int>
  /// Before this it has no entries, only what the archive had asked for again.
  let firstEntry: Int
  /// The whole ledger's length at the time, and the number of the last receipt.
  let ledgerLength: Int
  let heard: Int

  /// The part that need not be written again. A later receipt may want other things.
  func covers(given state: KnownArchive.State) -> Range<Int> {
    heard == state.heard
      ? positions : positions.clamped(to: max(state.confirmed, firstEntry)..<Int.max)
  }
}
