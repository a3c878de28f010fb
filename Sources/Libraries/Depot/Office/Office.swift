import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Answers the office's questions from the index: its table, its search, its map and its progress.
package struct Office {
  /// How many reports the index lacked when this was opened. They are in none of its answers.
  package let unindexedCount: Int
  /// False if assignments that those reports answer may still count as open.
  package let isPlanCurrent: Bool
  /// By the depot's own clock and time zone.
  package let today: CalendarDay
  /// The length of the ledger when this was opened, for a page to say what its person has seen.
  package let position: Int
  private let store: DepotStore
  private let index: CacheDatabase
  private let memory = IndexReader.Memory()

  init(
    store: DepotStore, in folder: Path, indexingFor time: Duration?, unlessOver backlog: Int = .max,
    _ environment: Environment
  )
    throws
  {
    self.store = store
    index = try IndexSchema.open(in: folder, beside: store, environment.files)
    // Read first, since a report that comes while the index catches up is not on the page.
    position = try store.read { try $0.ledgerLength() }
    let indexer = Indexer(store: store, index: index, environment: environment)
    let leftWaiting = try indexer.backlog(over: backlog)
    unindexedCount = try leftWaiting ?? indexer.catchUp(within: time)
    isPlanCurrent = leftWaiting == nil
    let now = environment.now()
    today =
      Timestamp(milliseconds: now.millisecondsSince1970 + environment.zoneOffset(now) * 60_000).day
  }

  // Reports. Void ones are left out, unless the filter asks for them.

  /// For every form and every state, whichever the filter names.
  package func tallies(_ filter: ReportFilter) throws -> [AnswerTable.Tally] {
    var filter = try resolved(filter)
    filter.formID = nil
    filter.review = nil
    filter.onlyUnaccepted = false
    filter.includesVoid = true
    filter.includesUnaccepted = true
    return try read { try $0.tallies(filter) }
  }

  package func rows(
    _ filter: ReportFilter, order: AnswerTable.Order = .newestFirst, skipping: Int = 0, limit: Int
  ) throws -> [AnswerTable.Row] {
    let filter = try resolved(filter)
    return try read { try $0.rows(filter, order: order, skipping: skipping, limit: limit) }
  }

  /// - Parameter byPerson: Whether each is also summed up for each who filled reports in.
  package func summaries(
    of columns: [AnswerTable.Column], _ filter: ReportFilter, byPerson: Bool = false
  ) throws -> [QuestionSummary] {
    let filter = try resolved(filter)
    return try read { try $0.summaries(of: columns, filter, byPerson: byPerson) }
  }

  /// Some of those that fit, each as likely as any other.
  package func sample(_ count: Int, of filter: ReportFilter) throws -> [ReportID] {
    let filter = try resolved(filter)
    return try read { try $0.reports(filter) }.shuffled().prefix(count).map(\.id)
  }

  /// All that fit, provided that none has come or changed since that position.
  package func reports(_ filter: ReportFilter, seenAt position: Int) throws -> [Reviews.Seen] {
    let filter = try resolved(filter)
    let found = try read { try $0.reports(filter) }
    guard found.allSatisfy({ $0.position <= position }) else {
      throw SatchelError(
        .reportConflict,
        tr(
          "Some of the reports that fit have come or changed since they were shown. Nothing was changed."
        ),
        hint: tr("Look at the list again, then mark them."))
    }
    return found.map { ($0.id, $0.revision) }
  }

  /// The filter for the depot's own records, with what only the index knows worked out.
  func narrowed(_ given: ReportFilter) throws -> ReportFilter {
    var filter = try resolved(given)
    filter.includesVoid = true
    filter.includesUnaccepted = true
    var narrowed = given
    narrowed.plan = filter.plan
    narrowed.ids = Set(try read { try $0.reports(filter) }.map(\.id))
    return narrowed
  }

  /// A form's questions in all its versions. They are kept, since every version must be loaded to find them.
  ///
  /// - Parameter language: The reader's, which is used if the form has it.
  package func columns(of form: String, in language: String? = nil) throws -> [AnswerTable.Column] {
    let catalog = try store.read { try $0.catalog() }
    let (name, versions) = ("\(language ?? ""):\(form)", Digest(of: catalog.stamp(of: form)))
    if let kept = try read({ try $0.columns(under: name, versions: versions) }) { return kept }

    let columns = try store.read { db in
      let languages = catalog.versions(of: form).last.map(db.logic)?.languages ?? []
      let own = language?.language(among: languages)
      return AnswerTable.Column.all(
        in: try db.outlines(of: form, in: catalog, .worded(language: own)), isTranslated: own != nil
      )
    }
    try IndexWriter.write(index) { try $0.save(columns, under: name, versions: versions) }
    return columns
  }

  /// How many each person has filled in on each day.
  package func work(_ filter: ReportFilter) throws -> [DaysWork] {
    let filter = try resolved(filter)
    return try read { try $0.work(filter) }
  }

  // The plan

  package func planColumns() throws -> [PlanColumn] { try read { try $0.planColumns() } }

  package func assignments(_ filter: PlanFilter, skipping: Int = 0, limit: Int = -1) throws
    -> [DepotAssignment]
  {
    let filter = try resolved(filter)
    let ids = try read {
      try $0.assignmentIDs(filter, today: today, skipping: skipping, limit: limit)
    }
    return try store.read { db in
      try ids.compactMap { id in try ifUndamaged { try db.assignment(id) } }
    }
  }

  /// - Parameter column: Nil for one row of all, or none if nothing fits.
  package func progress(by column: String?, _ filter: PlanFilter = PlanFilter()) throws
    -> [ProgressRow]
  {
    let filter = try resolved(filter)
    let name = try column.map { $0 == ProgressRow.byPerson ? $0 : try self.column(named: $0) }
    return try read { try $0.progress(by: name, filter, today: today) }
  }

  package func spots(_ filter: ReportFilter, in view: MapView) throws -> [MapSpot] {
    let filter = try resolved(filter)
    return try read { try $0.spots(filter, PlanFilter(openBeside: filter), today: today, in: view) }
  }

  private func read<Value>(_ body: (IndexReader) throws -> Value) throws -> Value {
    try index.read { try body(IndexReader(sql: $0, memory: memory)) }
  }

  private func resolved(_ given: ReportFilter) throws -> ReportFilter {
    try given.text?.checkAsSearch()
    var filter = try store.read(given.resolved)
    filter.includesVoid = false
    filter.includesUnaccepted = filter.includesUnaccepted || filter.onlyUnaccepted
    filter.plan = try resolved(filter.plan)
    filter.answersByForm = try answerFilters(of: filter)
    try refuseMistypedChoices(in: filter)
    return filter
  }

  /// A slip would find no report, or with `!=` all of them, and look like a result.
  private func refuseMistypedChoices(in filter: ReportFilter) throws {
    for (position, condition) in filter.answers.enumerated() {
      let tests = filter.answersByForm.sorted(on: \.key).map { $1.all[position] }
      let doubts = tests.compactMap(\.unknownChoice)
      guard doubts.count == tests.count, let doubt = doubts.first else { continue }
      var probe = ReportFilter(formID: filter.formID)
      probe.answers = [AnswerCondition(condition.field, .equal, condition.value)]
      probe.answersByForm = try answerFilters(of: probe)
      probe.includesVoid = true
      probe.includesUnaccepted = true
      if try read({ try $0.reports(probe) }).isEmpty { throw doubt }
    }
  }

  /// With no form named, the conditions are for each form that has their questions.
  private func answerFilters(of filter: ReportFilter) throws -> [String: AnswerFilter] {
    guard !filter.answers.isEmpty else { return [:] }
    let forms =
      try filter.formID.map { [$0] }
      ?? Set(store.read { try $0.catalog() }.entries.map(\.formID)).sorted()
    var filters: [String: AnswerFilter] = [:]
    var missing: SatchelError?
    for form in forms {
      do {
        filters[form] = try AnswerFilter(
          filter.answers, among: columns(of: form, in: Reader.current?.language.code))
      } catch let error as SatchelError where error.code == .notFound { missing = missing ?? error }
    }
    if filters.isEmpty, let missing { throw missing }
    return filters
  }

  private func resolved(_ given: PlanFilter) throws -> PlanFilter {
    let names = try store.read(ReportFilter(account: given.account, formID: given.formID).resolved)
    var filter = given
    filter.account = names.account
    filter.formID = names.formID
    filter.values = try resolved(given.values)
    return filter
  }

  private func resolved(_ values: [(column: String, value: String)]) throws -> [(
    column: String, value: String
  )] {
    let mostValues = 50
    guard values.count <= mostValues else {
      throw SatchelError.invalid(tr("A filter can name up to \(mostValues) columns of the plan."))
    }
    return try values.map { (try column(named: $0), $1) }
  }

  private func column(named typed: String) throws -> String {
    let names = try planColumns().map(\.name)
    guard
      let name = (names + Assignment.ownColumns.filter { !names.contains($0) }).named(
        typed, by: { $0 })
    else {
      throw SatchelError(
        .notFound,
        tr("The plan has no column \(typed.abridged(to: 100)).\(typed.suggestion(among: names))"),
        hint: names.isEmpty
          ? tr("Load a plan first.")
          : tr("Its columns are: \(names.joined(separator: ", ").abridged(to: 500))."))
    }
    return name
  }
}
