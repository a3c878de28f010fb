import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Writes a form's reports as a table or a map.
package struct TableExporter {
  let store: DepotStore
  let photos: any PhotoStorage
  let folder: Path
  let scratch: ScratchFolder
  let environment: Environment

  /// Writes one row for each report's head, on the newest form version that it migrates to. Void
  /// reports are left out, unless the filter asks for them.
  package func export(
    of form: String, _ request: TableRequest, since cursor: String? = nil,
    filter given: ReportFilter = ReportFilter()
  ) throws -> TableExport {
    var filter = given
    filter.formID = form
    filter = try store.read(filter.resolved)
    filter.includesVoid = false
    filter.changedSince =
      try cursor.map { cursor in try store.read { try position(of: cursor, $0) } } ?? 0
    let written = WrittenTables(inStore: folder, environment.files)
    try request.checkPlace(written)
    let index = request.format.needs.flags ? try indexWithFlags(on: filter.formID ?? "") : nil

    return try store.read { db in

      let records = try DepotTableRecords(
        db, filter: filter, hasCursor: cursor != nil, index: index, photos: photos)
      var result = try request.write(
        [records], filter: filter, cursor: db.cursor(at: db.ledgerLength()), scratch: scratch,
        written, environment)
      result.waitingCount = try db.reportsAwaitingDecision(on: filter.formID).count
      return result
    }
  }

  /// Gives some of a form's reports just as a table would have them, void ones too.
  package func read<Value>(
    _ ids: Set<ReportID>, on form: String, options: TableOptions,
    _ body: (any ReportRows) throws -> Value
  ) throws -> Value {
    try store.read { db in
      let filter = try ReportFilter(formID: form).resolved(in: db).limited(to: ids)
      let records = try DepotTableRecords(
        db, filter: filter, hasCursor: false, index: nil, photos: photos)
      let source = try TableSource(
        [records], filter: filter, options: options, needs: TableNeeds(flags: false, choices: true),
        hasPhotoFiles: false, environment)
      return try source.widening { try body(source) }
    }
  }

  /// How many reports have a version that waits for a decision, on one form or on all.
  package func waitingCount(on form: String?) throws -> Int {
    try store.read { try $0.reportsAwaitingDecision(on: form).count }
  }

  /// Nil if the form has no rules to run. A table must also be had from a disk that is full.
  private func indexWithFlags(on form: String) throws -> CacheDatabase? {
    guard
      try store.read({ try $0.catalog() }).versions(of: form).contains(where: { $0.source != nil })
    else {
      return nil
    }
    do {
      let index = try IndexSchema.open(in: folder, beside: store, environment.files)
      _ = try Indexer(store: store, index: index, environment: environment).catchUp(
        on: form, within: nil)
      return index
    } catch let error as SatchelError where error.code != .cancelled {
      return nil
    }
  }

  private func position(of cursor: String, _ db: DepotReadTransaction) throws -> Int {
    guard let length = try db.position(ofCursor: cursor) else {
      throw SatchelError(
        .cursorUnknown,
        tr(
          "This depot's ledger does not have that cursor: it is mistyped, another depot's, or from before a restore."
        ),
        remedy: .exportEverything)
    }
    return length
  }
}
