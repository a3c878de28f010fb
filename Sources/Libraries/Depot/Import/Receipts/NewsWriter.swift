import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Whom news is gathered for.
struct NewsReader {
  let account: String
  /// Nil for an invite.
  var device: PartyID?
  /// The device's own heads that changed from this position of the ledger on are named and not
  /// carried, since it has just sent them.
  var justSentFrom = Int.max
}

/// Fills the pages of a receipt or an invite with news, for as long as there is room.
///
/// It is unchecked because another thread fills the pages while the next rows are read. Only one
/// runs at a time, and nothing else is touched until it has ended.
final class NewsWriter: @unchecked Sendable {
  private static let bytesInBatch = 200_000

  private let db: DepotReadTransaction
  private let pages: PageWriter
  private let reader: NewsReader
  private let fits: (_ memberBytes: Int) -> Bool

  private(set) var owed = OwedNews()
  /// Whether anything was left out for lack of room.
  private(set) var isShortened = false
  /// Each record that was left out because it is damaged.
  private(set) var warnings: [Warning] = []

  /// - Parameter fits: Whether the file has room for pages of that size.
  init(
    db: DepotReadTransaction, pages: PageWriter, for reader: NewsReader,
    fits: @escaping (_ memberBytes: Int) -> Bool = { _ in true }
  ) {
    self.db = db
    self.pages = pages
    self.reader = reader
    self.fits = fits
  }

  /// Once one row does not fit, all that follows it is owed, since it may depend on that row.
  func add(_ kind: NewsKind, from starts: NewsCursors) throws {
    guard !isShortened else {
      owed.cursors[kind] = starts[kind]
      return
    }
    var batch: [NewsItem] = []
    var bytes = 0
    var filling: BackgroundWork?
    try db.scanNews(kind, for: reader, from: starts) { item in
      batch.append(item)
      bytes += item.size
      guard bytes >= Self.bytesInBatch else { return true }
      try filling?.wait()
      guard !isShortened else { return false }
      filling = BackgroundWork { [self, batch] in try fill(with: batch, of: kind) }
      batch = []
      bytes = 0
      return true
    }
    try filling?.wait()
    try fill(with: batch, of: kind)
  }

  private func fill(with items: [NewsItem], of kind: NewsKind) throws {
    for item in items where !isShortened {
      let lines = try warnings.skippingDamage(item.lines) ?? []
      let size = lines.reduce(pages.archiveBytes) { $0 + pages.cost(of: $1) }
      if fits(size) || kind == .lostPhotos {
        try lines.forEach(pages.add)
      } else {
        owed.cursors[kind] = item.cursor
        isShortened = true
      }
    }
  }
}
