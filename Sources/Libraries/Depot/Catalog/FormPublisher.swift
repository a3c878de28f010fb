import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Publishes form versions within one transaction, each with its entry in the ledger (A3).
struct FormPublisher {
  /// Every JSON reader holds a whole number up to this exactly.
  private static let highestOwnVersion = 1 << 53

  private let db: DepotWriteTransaction
  private let ledger: Ledger
  let catalog: FormCatalog

  init(_ db: DepotWriteTransaction, _ ledger: Ledger) throws {
    self.db = db
    self.ledger = ledger
    catalog = try db.catalog()
  }

  func publish(_ form: Form) throws -> AddedForm {
    let versions = try versions(of: form.id)
    guard let published = versions.first(where: { $0.version == form.version }) else {
      // A schema that names no fields at all takes any answers.
      guard form.root.schema["properties"] != .emptyObject else {
        throw Form.noQuestions
      }
      try save(PublishedForm(form: form, isRetired: false))
      return AddedForm(
        form: form, isNew: true, warnings: warnings(on: form, following: versions))
    }
    guard published.form.json == form.json else {
      throw SatchelError(
        .alreadyExists,
        tr("The form \(form.name) is published, and a published version never changes."),
        hint: tr("Set its version to \((versions.last?.version ?? 0) + 1), and add it again."))
    }
    return AddedForm(form: published.form, isNew: false, warnings: [])
  }

  func publish(_ xform: NewXForm) throws -> AddedForm {
    let source = xform.source
    let versions = try versions(of: xform.definition.get("id"))
    let relatives = versions.filter { $0.source.map(source.hasSameXForm) == true }
    let same = relatives.last { published in
      source.media.allSatisfy { file in
        guard let hash = published.source?.media(named: file.name)?.sha256 else { return false }
        return hash == file.sha256 || hash == xform.savedHashes[file.name]
      }
    }
    if let same {
      let ownFiles = Set(same.source?.files.map(\.sha256) ?? [])
      let wasDamaged = try store(xform.contents.filter { ownFiles.contains($0.key) })
      if wasDamaged { try save(same) }
      return AddedForm(form: same.form, isNew: false, warnings: [])
    }
    // Only its media may change under one version, as in ODK.
    if relatives.isEmpty, let taken = versions.last(where: { $0.source?.version == source.version })
    {
      let version =
        source.version.isEmpty ? tr("with no version") : tr("as version \(source.version)")
      throw SatchelError(
        .alreadyExists,
        tr(
          "The form \(taken.formID) is published \(version), and a published version never changes."
        ),
        hint: tr("Give it another version in its sheet settings, and add it again."))
    }
    let next = (versions.last?.version ?? 0) + 1
    let own = Int(digits: source.version.utf8).flatMap { $0 <= Self.highestOwnVersion ? $0 : nil }
    let form = try xform.form(numbered: max(own ?? next, next))
    try save(PublishedForm(form: form, isRetired: false), files: xform.contents)
    return AddedForm(form: form, isNew: true, warnings: [])
  }

  func save(_ entry: PublishedForm, files: [Digest: Bytes] = [:]) throws {
    let position = try ledger.append(.form(entry))
    try db.save(entry, changed: position)
    _ = try store(files)
    if entry.isRetired, entry.source != nil {
      for account in try db.accounts(using: entry.form) {
        try db.keepFiles(of: entry, for: account, changed: position)
      }
    }
    let inUse = try db.catalog().entries.filter { !$0.isRetired }
    try db.offerFormFiles(
      Set(inUse.flatMap { $0.source?.files ?? [] }.map(\.sha256)), changed: position)
  }

  /// Unless they are the ones that hold already.
  func save(_ renames: [QuestionRename], of form: String) throws {
    guard renames != catalog.renames[form, default: []] else { return }
    try db.save(renames, of: form, changed: ledger.append(.renames(form: form, renames)))
  }

  /// Returns whether any was new or damaged.
  private func store(_ files: [Digest: Bytes]) throws -> Bool {
    var hasChanged = false
    for (hash, bytes) in files.sorted(by: { $0.key < $1.key }) {
      if try db.saveFormFile(bytes, hash: hash) { hasChanged = true }
    }
    return hasChanged
  }

  private func versions(of id: String) throws -> [PublishedForm] {
    if let published = try? catalog.id(matching: id), !published.isIdentical(with: id) {
      throw SatchelError(
        .formInvalid, tr("A form is already published as \(published)."),
        hint: tr("Spell the id the same way, or choose another."))
    }
    return catalog.versions(of: id)
  }

  private func warnings(on form: Form, following versions: [PublishedForm]) -> [Warning] {
    guard let previous = versions.last(where: { $0.version < form.version }),
      !form.migrations.contains(where: { $0.from == previous.version })
    else { return [] }
    let problem =
      tr(
        "It has no migration from version \(previous.version), so reports on that version stay as they are."
      )
    return [Warning(.schemaUnsupported, problem)]
  }
}

extension FormSource {
  /// Another release of pyxform may convert the same workbook to other bytes.
  fileprivate func hasSameXForm(as other: FormSource) -> Bool {
    xform.sha256 == other.xform.sha256 || (workbook != nil && workbook == other.workbook)
  }
}
