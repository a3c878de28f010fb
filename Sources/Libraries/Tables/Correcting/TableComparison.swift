import SatchelCore
import SatchelFormat

/// Finds the cells in which a person's table differs from the one that the depot would export now.
package struct TableComparison: Sendable {
  private struct Found: Sendable {
    var differing: [DifferingCell] = []
    var revisions: [ReportID: Int] = [:]
    var lostEntries: [(row: Int, path: String)] = []
    var knownHeadings = Set<String>()
    var columnsWithLostZeros = Set<String>()
  }

  private let table: CorrectionTable
  private var found = Found()

  /// How many of those are choices. Most are, if the table has its labels in another language.
  package var differingChoices: Int { found.differing.count { !$0.choices.isEmpty } }

  package init(_ table: CorrectionTable, with reports: any ReportRows) throws {
    self.table = table
    let layout = reports.shape.layout
    let tables = FlatTable.all(of: reports.shape)
    let matches = table.headings.map { headings in tables.map { $0.positions(of: headings) } }

    try reports.gather(into: Found()) { found, report in
      found.revisions[report.id] = report.standing.revision
      guard (table.revisions[report.id]?.number).isNil(or: report.standing.revision) else { return }
      let entries = Dictionary(report.table.entries.map { ($0.path, $0) }) { first, _ in first }
      for row in table.rows[report.id] ?? [] {
        guard let entry = entries[row.path] else {
          found.lostEntries.append((row.cells.number, row.path))
          continue
        }
        let flat = tables[entry.table]
        let values = flat.values(of: entry, in: report)
        for (column, name, position) in matches[row.sheet][entry.table] {
          found.knownHeadings.insert(name)
          let cell = row.cells.cells[column] ?? Sheet.Cell("")
          let exported = values[position].json
          guard cell.fault != nil || !cell.isUntouched(exported, order: nil) else {
            if case .answer = flat.headings[position].source,
              cell.hasLostZeros(of: exported)
            {
              found.columnsWithLostZeros.insert(name)
            }
            continue
          }
          let place = DifferingCell.Place(
            report: report, entry: entry, row: row.cells.number, layout: layout)
          found.differing += [
            DifferingCell(cell, exported, under: flat.headings[position], at: place)
          ].compactMap { $0 }
        }
      }
    } consume: { part in
      found.differing += part.differing
      found.revisions.merge(part.revisions) { first, _ in first }
      found.lostEntries += part.lostEntries
      found.knownHeadings.formUnion(part.knownHeadings)
      found.columnsWithLostZeros.formUnion(part.columnsWithLostZeros)
    }
  }

  /// With every fault that can be told before a form is run.
  package func corrections() -> Rows<Correction> {
    var rows = table.faults
    for (id, own) in table.rows {
      guard let revision = found.revisions[id] else {
        rows.fault(
          row: own[0].cells.number, column: "reportId",
          tr("This depot has no such report on that form. It may have been erased."))
        continue
      }
      guard let seen = table.revisions[id], seen.number != revision else { continue }
      rows.fault(
        row: seen.row, column: "revision",
        tr(
          "The report has changed since the table was made, and is at revision \(revision). Delete the row, or export the table again."
        ))
    }
    for (row, path) in found.lostEntries {
      rows.fault(
        row: row, column: "key",
        tr(
          "The report has no entry \(path.abridged(to: 100)). Entries are added on the report's own page."
        ))
    }

    let order = dateOrder?.order
    let changed = found.differing.filter {
      $0.cell.fault != nil || !$0.cell.isUntouched($0.exported, order: order)
    }
    for (id, cells) in Dictionary(grouping: changed, by: \.report).sorted(on: \.value[0].row) {
      var read: [Correction.Cell] = []
      for cell in cells {
        rows.check(row: cell.row, column: cell.column) {
          guard table.revisions[id] != nil else {
            throw SatchelError.invalid(
              tr(
                "Its report has no row in the sheet of reports, which gives the revision. Put that back, or delete this row too."
              ))
          }
          read.append(try cell.correction(order: order, decimalMark: table.options.decimalMark))
        }
      }
      guard let seen = table.revisions[id], !read.isEmpty else { continue }
      rows.append(Correction(of: id, revision: seen.number, cells: read), row: seen.row)
    }
    return rows
  }

  package var warnings: [Warning] { headingWarnings + dateWarnings + zeroWarnings }

  private var zeroWarnings: [Warning] {
    guard !found.columnsWithLostZeros.isEmpty else { return [] }
    let list = found.columnsWithLostZeros.sorted().joined(separator: ", ").abridged(to: 1000)
    let problem = tr(
      "Spreadsheets drop the zeros of 007, so they were kept in these columns: \(list).")
    let advice = tr("To take them away, correct the report on its page, or in a workbook.")
    return [Warning(.inputDoubtful, problem, remedy: .advice(advice))]
  }

  /// Dates that all fit one order are far likelier to be untouched than all swapped.
  private var dateWarnings: [Warning] {
    guard dateOrder?.isAssumed == true else { return [] }
    let problem = tr("Dates such as 04/03/2027 were taken to be unchanged.")
    return [
      Warning(
        .inputDoubtful, problem,
        remedy: .advice(tr("To swap a day and a month, write the date like 2027-03-04.")))
    ]
  }

  /// A mistyped heading must not leave its corrections out unseen.
  private var headingWarnings: [Warning] {
    let sheets = Set(table.rows.values.joined().map(\.sheet)).sorted()
    let unknown = sheets.flatMap { table.headings[$0] }.map(\.name).filter { name in
      !found.knownHeadings.contains(name) && !name.hasPrefix("plan.")
        && OwnColumn(rawValue: name) == nil
    }
    guard !unknown.isEmpty, !found.knownHeadings.isEmpty else { return [] }
    let list = unknown.joined(separator: ", ").abridged(to: 1000)
    return [
      Warning(
        .inputDoubtful,
        tr("These columns are no questions of the form, and were not read: \(list)."))
    ]
  }

  /// The orders in which each respelt date is the one that was exported, and whether its day
  /// is above 12. Only such a date cannot have had its day and month swapped.
  private var dateReadings: [(order: DateOrder, isProof: Bool)] {
    found.differing.compactMap { differing in
      guard let day = CalendarDay(String(differing.exported.plainText.prefix(10))),
        let orders = SpeltMoment(differing.cell.momentText)?.orders(showing: day), orders.count == 1
      else { return nil }
      return orders.first.map { ($0, day.day > 12) }
    }
  }

  /// Nil if the dates disagree, and none of them settles it.
  private var dateOrder: (order: DateOrder, isAssumed: Bool)? {
    if let given = table.options.dateOrder { return (given, false) }
    let readings = dateReadings
    let proofs = readings.filter(\.isProof)
    let orders = Set((proofs.isEmpty ? readings : proofs).map(\.order))
    guard orders.count == 1, let order = orders.first else { return nil }
    return (order, proofs.isEmpty)
  }
}

extension FlatTable {
  /// Which of its columns each of a sheet's is, if any: the one of just that name, or the only one much like it.
  fileprivate func positions(of given: [(column: Int, name: String)]) -> [(
    column: Int, name: String, position: Int
  )] {
    let exact = Dictionary(zip(headings.map(\.name), 0...)) { first, _ in first }
    let alike = Dictionary(grouping: headings.indices) {
      headings[$0].name.asQuestionName.headingKey
    }
    let short = Dictionary(grouping: headings.indices) { headings[$0].shortName.headingKey }
    return given.compactMap { column, name in
      let key = name.asQuestionName.headingKey
      let found = exact[name].map { [$0] } ?? alike[key] ?? short[key] ?? []
      return found.count == 1 ? (column, name, found[0]) : nil
    }
  }
}
