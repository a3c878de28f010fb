import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// What a view cannot work out of a report by itself.
struct Reading: Sendable {
  let report: ReportID
  let head: Digest
  let origin: ReportOrigin
  let flags: KeptFlags
}

/// Keeps a history's readings level with its reports, so that each revision's form is run only once.
struct Readings {
  let store: ArchiveStore
  let photos: any PhotoStorage
  let environment: Environment

  func areBehind(in history: History) throws -> Bool {
    try store.read {
      try $0.readStep(of: history, with: Self.hash(of: $0.catalog(of: history))) < history.step
    }
  }

  /// It can be stopped anywhere. The caller holds the depot.
  func catchUp(in history: History) throws {
    let catalog = try store.read { try $0.catalog(of: history) }
    let step = try store.read { try $0.readStep(of: history, with: Self.hash(of: catalog)) }
    guard step < history.step else { return }
    let forms = LoadedForms(catalog, runner: store.forms, photos: photos)
    let further = try store.read { try FurtherFiles(in: history, $0) }
    let xforms = Set(catalog.entries.filter { $0.source != nil }.map(\.formID))

    let turns = Turns()
    var last: ReportID?
    var count = 0
    var wereAllRun = true
    try workInOrder {
      try turns.take {
        try store.read {
          try $0.rowSources(of: history, changedAfter: step, after: &last) {
            xforms.contains($0) || $1 > 1
          }
        }
      }
    } work: { sources in
      sources.compactMap { Self.reading(of: $0, further, forms) }
    } consume: { readings in
      guard !readings.isEmpty else { return }
      try turns.take { try store.write { try $0.save(readings, in: history) } }
      wereAllRun = wereAllRun && readings.allSatisfy { $0.flags.basis != nil }
      count += readings.count
      try environment.report(
        ProgressEvent("Checking the forms' rules", done: count, countsBytes: false))
    }
    // A form's files can come after its reports.
    if wereAllRun { try store.write { try $0.noteRead(history, with: Self.hash(of: catalog)) } }
  }

  /// Nil if it is damaged, or is kept already.
  private static func reading(of given: RowSource, _ further: FurtherFiles, _ forms: LoadedForms)
    -> Reading?
  {
    var source = given
    source.furtherFiles = further.files
    guard let row = try? source.row(forms.catalog), let head = source.head.hash else { return nil }
    let flags = forms.flags(of: row, from: source)
    guard flags.basis == nil || flags.basis != source.keptFlags?.basis else { return nil }
    return Reading(report: source.id, head: head, origin: row.origin, flags: flags)
  }

  private static func hash(of catalog: FormCatalog) -> Digest {
    Digest(of: Bytes("\(AppVersion.current)") + catalog.entries.flatMap(\.form.hash.bytes))
  }
}

extension LoadedForms {
  /// An archive keeps a form's files with its depot's photos.
  convenience init(_ catalog: FormCatalog, runner: FormRunner, photos: any PhotoStorage) {
    self.init(catalog, runner: runner) { hash in
      let bytes = try photos.open(hash).allBytes()
      guard Digest(of: bytes) == hash else {
        throw SatchelError.storeDamaged("a form's file does not match its hash.")
      }
      return bytes
    }
  }
}
