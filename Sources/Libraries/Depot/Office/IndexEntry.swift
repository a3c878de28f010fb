import SatchelCore
import SatchelCrypto
import SatchelFormat
import Synchronization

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
final class IndexEntryMaker: Sendable {
  private struct Version {
    let outline: FormOutline
    let layout: TableLayout
    let keys: [String]
    let places: [TableLayout.PlaceQuestion]
  }

  private let forms: LoadedForms
  private let versions = Mutex<[Digest: Version]>([:])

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
    let version = version(of: row.answers.form)
    let table = row.filling(version.layout, by: version.outline, withPaths: false)
    entry.filledDay = row.origin.filledAt.onWall.day
    entry.photoCount = row.files.count
    entry.picture = row.files.first { MediaType.named($0.photo.mediaType).isViewable }?.photo.sha256
    entry.position = position(of: row, table, version) ?? row.assignment?.position

    for case (let key, let cell?) in zip(version.keys, table.entries[0].cells) {
      entry.cells.add(AnswerCell(cell), under: key)
    }
    for stray in table.strays where stray.table == 0 && stray.isLeftOut {
      let cell = TableRow.Cell(given: stray.value, shown: stray.value)
      entry.cells.add(AnswerCell(cell), under: CellLines.key(of: stray.name))
    }
  }

  /// Its `location`, or else the first point of any place that it has.
  private func position(of row: ReportRow, _ table: TableRow, _ version: Version) -> Position? {
    if let field = row.answers.form.location { return Position(row.answers.payload[dotted: field]) }
    let answers = version.places.lazy.flatMap { place in
      table.entries.lazy.filter { $0.table == place.table }.compactMap {
        $0.cells[place.index]?.given
      }
    }
    return answers.compactMap { Position($0.array?.first ?? $0) }.first
  }

  private func version(of form: Form) -> Version {
    if let known = versions.withLock({ $0[form.hash] }) { return known }
    let outline = forms.outline(of: form, .worded(language: nil))
    let layout = TableLayout([outline])
    let keys = layout.tables[0].columns.map { CellLines.key(of: $0.name) }
    let version = Version(outline: outline, layout: layout, keys: keys, places: layout.places)
    versions.withLock { $0[form.hash] = version }
    return version
  }
}
