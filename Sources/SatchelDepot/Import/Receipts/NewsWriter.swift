import SatchelCore
import SatchelFormat

/// Fills the pages of a receipt or an invite with news, for as long as there is room.
struct NewsWriter {
  let db: DepotReadTransaction
  let pages: PageWriter
  let account: String
  /// Nil for an invite.
  let device: PartyID?
  /// The most that the pages may take.
  var maxBytes = Int.max

  private(set) var owed = OwedNews()
  /// Whether anything was left out for lack of room.
  private(set) var isShortened = false
  /// Each record that was left out because it is damaged.
  private(set) var warnings: [Warning] = []

  /// Once one row does not fit, all that follows it is owed, since it may depend on that row.
  mutating func add(_ kind: NewsKind, from starts: NewsCursors) throws {
    guard !isShortened else { return withhold(kind, from: starts) }
    try db.scanNews(kind, for: account, device: device, from: starts) { cursor, read in
      let lines = try warnings.skippingDamage(read) ?? []
      let size = lines.reduce(pages.archiveBytes) { $0 + pages.cost(of: $1) }
      guard size <= maxBytes || kind == .lostPhotos else {
        owed.cursors[kind] = cursor
        isShortened = true
        return false
      }
      try lines.forEach(pages.add)
      return true
    }
  }

  mutating func withhold(_ kind: NewsKind, from starts: NewsCursors) {
    owed.cursors[kind] = starts[kind]
  }
}
