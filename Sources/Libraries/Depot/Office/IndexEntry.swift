import SatchelCore
import SatchelCrypto
import SatchelFormat

/// What the index holds of one report.
struct IndexEntry: Sendable {
  /// All that it is made from. Any thread can make the entry.
  struct Source: Sendable {
    let report: DepotReport
    let person: String
    /// Nil if its records are damaged.
    var row: RowSource?
    /// A hash of all but its review. While that stays the same, it need not be read again.
    let stamp: Digest
  }

  let report: DepotReport
  let stamp: Digest
  /// One that is damaged is flagged, and its own page says why.
  var flags = KeptFlags(basis: nil, faults: [FieldFault("", "")])
  var filledDay: CalendarDay?
  var photoCount = 0
  var picture: Digest?
  var position: Position?
  var cells = CellLines()
  var words = ""
}

/// Makes entries. Threads share it.
struct IndexEntryMaker: Sendable {
  private let forms: LoadedForms

  init(_ forms: LoadedForms) { self.forms = forms }

  func entries(from sources: some Sequence<IndexEntry.Source>) -> [IndexEntry] {
    var words = SearchWords()

    return sources.map { source in
      var entry = IndexEntry(report: source.report, stamp: source.stamp)
      words.clear()
      words.add(source.person)
      if let given = source.row, var row = try? given.row(forms.catalog) {
        row.labelled = forms.labelling(row, in: nil)
        words.add(row)
        entry.flags = forms.flags(of: row, from: given)
        fill(&entry, from: row)
      } else {
        let report = source.report
        for text in ["\(report.id)", report.id.short, report.account, report.filledBy] {
          words.add(text)
        }
      }
      entry.words = words.bytes.text
      return entry
    }
  }

  private func fill(_ entry: inout IndexEntry, from row: ReportRow) {
    let maker = forms.cellMaker(for: row.answers.form)
    let table = maker.table(of: row)
    entry.filledDay = row.origin.filledAt.onWall.day
    entry.photoCount = row.files.count
    entry.picture = row.files.first { MediaType.named($0.photo.mediaType).isViewable }?.photo.sha256
    entry.position = position(of: row, table, maker.places) ?? row.assignment?.position
    entry.cells = maker.cells(of: table)
  }

  /// Its `location`, or else the first point of any place that it has.
  private func position(of row: ReportRow, _ table: TableRow, _ places: [TableLayout.PlaceQuestion])
    -> Position?
  {
    if let field = row.answers.form.location { return Position(row.answers.payload[dotted: field]) }
    let answers = places.lazy.flatMap { place in
      table.entries.lazy.filter { $0.table == place.table }.compactMap {
        $0.cells[place.index]?.given
      }
    }
    return answers.compactMap { Position($0.array?.first ?? $0) }.first
  }

}
