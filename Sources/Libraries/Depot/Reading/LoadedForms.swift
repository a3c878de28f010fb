import SatchelCore
import SatchelCrypto
import SatchelFormat
import Synchronization

/// The forms that one job reads reports by. Each is loaded when it is first needed. Threads share it.
package final class LoadedForms: Sendable {
  private struct OutlineName: Hashable {
    let form: Digest
    let detail: FormOutline.Detail
  }

  package let catalog: FormCatalog
  private let logics: JobLogics
  private let outlines = Mutex<[OutlineName: FormOutline]>([:])
  private let cellMakers = Mutex<[Digest: CellMaker]>([:])

  /// - Parameter readFile: Gives one of a form's files by its hash, on any thread.
  package init(
    _ catalog: FormCatalog, runner: FormRunner, readFile: @escaping (Digest) throws -> Bytes
  ) {
    self.catalog = catalog
    logics = JobLogics(runner, readFile: readFile)
  }

  package func logic(of entry: PublishedForm) -> any FormLogic { logics.logic(of: entry) }

  package func outline(of form: Form, _ detail: FormOutline.Detail) -> FormOutline {
    let name = OutlineName(form: form.hash, detail: detail)
    if let outline = outlines.withLock({ $0[name] }) { return outline }
    var outline = forTheRecord {
      catalog[form.hash].map(logic)?.outline(detail) ?? FormOutline(form)
    }
    outline.moves = catalog.moves(on: form)
    outlines.withLock { $0[name] = outline }
    return outline
  }

  func cellMaker(for form: Form) -> CellMaker {
    if let maker = cellMakers.withLock({ $0[form.hash] }) { return maker }
    let maker = CellMaker(outline(of: form, .worded(language: nil)))
    cellMakers.withLock { $0[form.hash] = maker }
    return maker
  }

  /// Its answers with each choice's label in place of its name. The form is run only for a label that
  /// depends on the answers, or is in a long list.
  package func labelling(_ row: ReportRow, in language: String?) -> JSONValue {
    let form = row.answers.form
    var words: (any FormWords)??
    return outline(of: form, .worded(language: language)).labelling(row.answers.payload) {
      choice, place in
      if words == nil, let entry = catalog[form.hash] {
        let context = FillingContext(of: row.head, screen: ScreenState(language: language))
        let content = ReportContent(payload: row.answers.payload, photos: [])
        words = .some(try? logic(of: entry).words(for: content, in: context))
      }
      return words??.title(ofChoice: choice, at: place)
    }
  }

  /// Those that are kept if they still hold, and otherwise what its form's rules say.
  package func flags(of row: ReportRow, from source: RowSource) -> KeptFlags {
    let photos = row.files.map(\.photo)
    let basis = basis(ofFlagsOn: row, head: source.head.hash)
    if let kept = source.keptFlags, kept.basis == basis { return kept }
    var wasRun = true
    let faults = forTheRecord {
      catalog.flags(on: row.head, photos: photos) { entry in
        let logic = logic(of: entry)
        if entry.source != nil, logic is SchemaLogic { wasRun = false }
        return logic
      }
    }
    return KeptFlags(basis: wasRun ? basis : nil, faults: faults)
  }

  /// A hash of all that its flags follow from.
  private func basis(ofFlagsOn row: ReportRow, head: Digest?) -> Digest {
    var hashes = [head].compactMap { $0 } + row.files.map(\.photo.sha256)
    if let own = catalog[row.head.formHash] {
      hashes += (row.head.isFromPhone ? catalog.siblings(of: own) : [own]).map(\.form.hash)
    }
    return Digest(of: Bytes("\(AppVersion.current)") + hashes.flatMap(\.bytes))
  }
}

/// A revision's flags. Running its form takes longer than all else that is done with a report.
package struct KeptFlags: Sendable {
  /// Nil if they hold only for now, since the form could not be run.
  package let basis: Digest?
  package let faults: [FieldFault]

  package init(basis: Digest?, faults: [FieldFault]) {
    self.basis = basis
    self.faults = faults
  }
}
