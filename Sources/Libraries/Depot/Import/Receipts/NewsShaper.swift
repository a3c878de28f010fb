import SatchelCore
import SatchelFormat

/// Fits news to its reader (R9). One that does not run XForms would fail on a form that needs one,
/// and on that form's assignments, heads and uploads.
struct NewsShaper {
  let readerRunsXForms: Bool
  private let db: DepotReadTransaction
  private let catalog: FormCatalog
  /// The IDs of the forms of which any version needs the engine, and of which all do.
  private let partlyXForms: Set<String>
  private let whollyXForms: Set<String>

  init(_ db: DepotReadTransaction, readerRunsXForms: Bool) throws {
    self.db = db
    self.readerRunsXForms = readerRunsXForms
    catalog = try db.readableForms()
    let forms = catalog.entries.map(\.form)
    partlyXForms = Set(forms.filter(\.needsEngine).map(\.id))
    whollyXForms = partlyXForms.subtracting(forms.filter { !$0.needsEngine }.map(\.id))
  }

  /// - Parameter isOld: Whether the reader has had it, as far as it could use it then.
  /// - Returns: Nil if nothing is to be sent.
  func shaped(_ item: NewsItem, isOld: Bool) throws -> NewsItem? {
    guard try needsEngine(item.subject) else {
      return !isOld || hasXFormBeside(item.subject) ? item : nil
    }
    var item = item
    item.parts = item.parts.map {
      readerRunsXForms ? $0.map(Self.setApart) : Self.withheld($0, about: item.subject)
    }
    return item
  }

  private func needsEngine(_ subject: NewsItem.Subject?) throws -> Bool {
    switch subject {
    case .form(let hash): catalog[hash]?.form.needsEngine == true
    case .assignment(_, let form): whollyXForms.contains(form)
    case .report(_, let form) where whollyXForms.contains(form): true
    case .report(let id, let form) where partlyXForms.contains(form):
      try db.formOfHead(of: id).flatMap { catalog[$0] }?.form.needsEngine == true
    default: false
    }
  }

  private func hasXFormBeside(_ subject: NewsItem.Subject?) -> Bool {
    if case .form(let hash) = subject { catalog[hash]?.source != nil } else { false }
  }

  /// An invite's reader is not known, so these go where Satchel 1.0.0 does not look.
  private static func setApart(_ part: NewsItem.Part) -> NewsItem.Part {
    switch part {
    case .record(let record, .forms): .record(record, .xforms)
    case .line(let line, .assignments): .line(line, .xformAssignments)
    default: part
    }
  }

  private static func withheld(_ parts: [NewsItem.Part], about subject: NewsItem.Subject?)
    -> [NewsItem.Part]
  {
    // The reader may have the assignment as it was, on another form.
    if case .assignment(let id, _) = subject { return [.record(RemovalRecord(id: id), .removals)] }
    return parts.filter { if case .record(_, .verdicts) = $0 { true } else { false } }
  }
}
