import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// One state of a form's reports, as a table reads it. Each pass meets the same rows and the same damage.
final class TableSource: ReportRows {
  /// A report has an answer that the layout has no room for yet.
  struct Outgrown: Error {}

  private struct Gathered<Part: Sendable>: Sendable {
    var part: Part
    var rowCount = 0
    var warnings: [Warning] = []
  }

  /// A report that brings more new columns than this gets what all the others leave.
  private static let ordinaryStrayCount = 1000

  private(set) var shape: TableShape
  let gone: [GoneReport]
  let storages: [String?: any PhotoStorage]
  var photoPlace = PhotoPlace()
  private(set) var rowCount = 0
  private(set) var unvisitedCount = 0
  private(set) var warnings: [Warning] = []

  private let depots: [any TableRecords]
  private let filter: ReportFilter
  /// For the depots that leave the filter to each row.
  private var answerFilter: AnswerFilter?
  private let needs: TableNeeds
  private let detail: FormOutline.Detail
  private let environment: Environment

  init(
    _ depots: [any TableRecords], filter: ReportFilter, options: TableOptions, needs: TableNeeds,
    hasPhotoFiles: Bool, _ environment: Environment
  ) throws {
    self.depots = depots
    self.filter = filter
    self.needs = needs
    self.environment = environment
    gone = try depots.flatMap { try $0.gone() }
    storages = Dictionary(depots.map { ($0.depotName, $0.photos) }) { first, _ in first }

    let versions = TableVersions(of: filter.formID ?? "", in: depots.map(\.forms))
    let isWorded =
      options.labelLanguage != nil || options.splitsChoices || needs.labels || needs.choices
    detail =
      isWorded
      ? .worded(language: try options.labelLanguage.flatMap(versions.language(typed:))) : .bare
    let outlines = needs.columns ? try versions.outlines(detail) : []
    shape = TableShape(
      of: try versions.newest(),
      layout: TableLayout(outlines, splittingChoices: options.splitsChoices),
      options: options)
    shape.layout.hasEntries = needs.entries || options.splitsRepeats
    shape.hasPhotoFiles = hasPhotoFiles
    shape.hasDepots = depots.contains { $0.depotName != nil }
    var seen = Set<String>()
    let planColumns = options.includesPlan ? try depots.flatMap { try $0.planColumns() } : []
    shape.planColumns = planColumns.filter { seen.insert($0).inserted }
    guard !filter.answers.isEmpty, depots.contains(where: { $0.matcher != nil }) else { return }
    let columns = AnswerTable.Column.all(
      in: try versions.outlines(.worded(language: nil)), isTranslated: false)
    answerFilter = try AnswerFilter(filter.answers, among: columns)
  }

  func gather<Part: Sendable>(
    into empty: Part, _ add: @Sendable (inout Part, ReportRow) throws -> Void,
    consume: (Part) throws -> Void
  ) throws {
    let layout = shape.layout
    try gather(needs, into: (part: empty, warnings: [Warning]())) { gathered, row in
      guard !row.table.strays.contains(where: layout.canWiden) else { throw Outgrown() }
      gathered.warnings += Self.warnings(onStraysOf: row)
      try add(&gathered.part, row)
    } consume: { gathered in
      warnings += gathered.warnings
      try consume(gathered.part)
    }
    guard layout.isOverfull else { return }
    let limit = Limit.tableColumns.maximum.grouped
    warnings.append(
      Warning(
        .limitExceeded,
        tr(
          "A table has up to \(limit) columns, so not every choice has its own. Each question's own column has all."
        )))
  }

  /// With only each report's head and files.
  func forEachRow(_ body: (ReportRow) throws -> Void) throws {
    try gather(TableNeeds(columns: false, flags: false), into: [ReportRow]()) {
      $0.append($1)
    } consume: {
      try $0.forEach(body)
    }
  }

  /// Runs `body` again if a report outgrows the layout. Most forms have none that does, and are read only once.
  func widening<Value>(_ body: () throws -> Value) throws -> Value {
    do { return try body() } catch is Outgrown {
      try widen()
      return try body()
    }
  }

  /// Makes room for every answer that no version of the form foresaw.
  private func widen() throws {
    typealias Wider = (row: ReportRow, outline: FormOutline)
    func widen(for found: Wider) {
      var hasGrown = true
      while hasGrown {
        hasGrown = false
        for stray in found.row.filling(shape.layout, by: found.outline, withPaths: false).strays {
          if shape.layout.widen(for: stray) { hasGrown = true }
        }
      }
    }

    let (forms, detail) = (
      Dictionary(depots.map { ($0.depotName, $0.forms) }) { first, _ in first }, detail
    )
    var widest: [Wider] = []
    try gather(TableNeeds(flags: false), into: [Wider]()) { found, row in
      guard !row.table.strays.isEmpty,
        let outline = forms[row.depot]?.outline(of: row.answers.form, detail)
      else { return }
      found.append((row, outline))
    } consume: { found in
      for wider in found {
        let isOrdinary = wider.row.table.strays.count <= Self.ordinaryStrayCount
        // A few of these fill the table, or else they have much the same columns.
        if isOrdinary || widest.count > 20 { widen(for: wider) } else { widest.append(wider) }
      }
    }
    widest.forEach(widen)
  }

  func forEachUnvisited(_ body: (Assignment, String?) throws -> Void) throws {
    unvisitedCount = 0
    guard shape.options.includesPlan, let plan = PlanFilter(openBeside: filter) else { return }
    for depot in depots {
      try depot.forEachOpenAssignment(of: plan.account) { assignment in
        guard assignment.has(plan.values) else { return }
        try body(assignment, depot.depotName)
        unvisitedCount += 1
      }
    }
  }

  private func gather<Part: Sendable>(
    _ needs: TableNeeds, into empty: Part, _ add: @Sendable (inout Part, ReportRow) throws -> Void,
    consume: (Part) throws -> Void
  ) throws {
    rowCount = 0
    // With no index, it is not yet known whether some report has an answer that is no choice.
    warnings = answerFilter?.all.compactMap(\.unknownChoice).map(Warning.init) ?? []
    for depot in depots {
      var matcher = depot.matcher
      matcher?.answers = answerFilter
      let maker = RowMaker(
        forms: depot.forms, depot: depot.depotName, matcher: matcher, shape: shape,
        needs: needs,
        detail: detail, photoPlace: photoPlace)
      try workInOrder(next: depot.pages(withPlan: shape.options.includesPlan)) { page in
        var gathered = Gathered(part: empty)
        for source in page {
          guard
            let row = try gathered.warnings.skippingDamage({ try maker.row(from: source.get()) })
          else { continue }
          try add(&gathered.part, row)
          gathered.rowCount += 1
        }
        return gathered
      } consume: { gathered in
        rowCount += gathered.rowCount
        warnings += gathered.warnings
        try consume(gathered.part)
        try environment.report(
          ProgressEvent(tr("Going through the reports"), done: rowCount, countsBytes: false))
      }
    }
  }

  private static func warnings(onStraysOf row: ReportRow) -> [Warning] {
    let count = row.table.strays.count(where: \.isLeftOut)
    guard count > 0 else { return [] }
    let message = tr(
      "The row of the report \(row.id) leaves out \(count, "answer"), past the limit of \(Limit.tableColumns.maximum.grouped) columns. The format jsonl holds them all."
    )
    return [Warning(.limitExceeded, message)]
  }
}

/// Works out as much of a row as its writer reads.
private struct RowMaker: Sendable {
  let forms: LoadedForms
  let depot: String?
  let matcher: ReportMatcher?
  let shape: TableShape
  let needs: TableNeeds
  let detail: FormOutline.Detail
  let photoPlace: PhotoPlace

  /// Nil if it does not fit the filter after all.
  func row(from source: RowSource) throws -> ReportRow? {
    var row = try source.row(forms.catalog, place: photoPlace)
    guard matcher?.matches(row, from: source, forms) != false else { return nil }
    row.depot = depot
    if !shape.options.includesPlan { row.assignment = nil }
    if needs.flags { row.flags = forms.flags(of: row, from: source).faults }
    if case .worded(let language) = detail, needs.labels || shape.options.labelLanguage != nil {
      row.labelled = forms.labelling(row, in: language)
    }
    guard needs.columns else { return row }
    let outline = forms.outline(of: row.answers.form, detail)
    row.table = row.filling(shape.layout, by: outline, withPaths: shape.hasPhotoFiles)
    return row
  }
}
