import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Fills the pages of a receipt or an invite with news, for as long as there is room.
///
/// It is unchecked because an errand fills the pages while the next rows are read. Only one runs
/// at a time, and nothing else is touched until it has ended.
final class NewsWriter: @unchecked Sendable {
  private static let bytesInBatch = 200_000

  let db: DepotReadTransaction
  let pages: PageWriter
  let account: String
  /// Nil for an invite.
  let device: PartyID?
  private let shaper: NewsShaper
  /// The most that the pages may take.
  var maxBytes = Int.max

  private(set) var owed = OwedNews()
  /// Whether anything was left out for lack of room.
  private(set) var isShortened = false
  /// Each record that was left out because it is damaged.
  private(set) var warnings: [Warning] = []

  init(
    db: DepotReadTransaction, pages: PageWriter, account: String, device: PartyID?, runsXForms: Bool
  ) throws {
    shaper = try NewsShaper(db, readerRunsXForms: runsXForms)
    self.db = db
    self.pages = pages
    self.account = account
    self.device = device
  }

  /// Once one row does not fit, all that follows it is owed, since it may depend on that row.
  func add(_ kind: NewsKind, from starts: NewsCursors) throws {
    guard !isShortened else { return withhold(kind, from: starts) }
    let start = starts[kind]
    // A reader that has been updated since is now sent what was kept from it.
    let first = shaper.readerRunsXForms ? starts.whole(kind) : start
    if kind.isShaped, !shaper.readerRunsXForms { owed.shaped[kind] = starts.whole(kind) }
    var batch: [NewsItem] = []
    var bytes = 0
    var filling: BackgroundWork?
    try db.scanNews(
      kind, for: account, device: device, from: first, verdictsFrom: starts[.ownVerdicts]
    ) { item in
      guard let item = try shaper.shaped(item, isOld: item.cursor < start) else { return true }
      batch.append(item)
      bytes += item.size
      guard bytes >= Self.bytesInBatch else { return true }
      try filling?.wait()
      guard !isShortened else { return false }
      filling = BackgroundWork { [self, batch] in try fill(with: batch, of: kind, from: start) }
      batch = []
      bytes = 0
      return true
    }
    try filling?.wait()
    try fill(with: batch, of: kind, from: start)
  }

  private func fill(with items: [NewsItem], of kind: NewsKind, from start: NewsCursor) throws {
    for item in items where !isShortened {
      let lines = try warnings.skippingDamage(item.lines) ?? []
      let size = lines.reduce(pages.archiveBytes) { $0 + pages.cost(of: $1) }
      if size <= maxBytes || kind == .lostPhotos {
        try lines.forEach(pages.add)
      } else {
        owed.cursors[kind] = max(item.cursor, start)
        if item.cursor < start { owed.shaped[kind] = item.cursor }
        isShortened = true
      }
    }
  }

  func withhold(_ kind: NewsKind, from starts: NewsCursors) {
    owed.cursors[kind] = starts[kind]
    if starts.whole(kind) < starts[kind] { owed.shaped[kind] = starts.whole(kind) }
  }
}
