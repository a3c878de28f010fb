import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Publishes form versions within one transaction, each with its entry in the ledger (A3).
struct FormPublisher {
  private let db: DepotWriteTransaction
  private let ledger: Ledger
  let catalog: FormCatalog

  init(_ db: DepotWriteTransaction, _ environment: Environment) throws {
    self.db = db
    ledger = try Ledger(db, environment)
    catalog = try db.catalog()
  }

  /// - Parameter xform: Goes beside it, unless it is published with one already.
  func publish(_ form: Form, beside xform: NewXForm? = nil) throws -> AddedForm {
    let versions = try versions(of: form.id)
    guard let published = versions.first(where: { $0.version == form.version }) else {
      // A schema that names no fields at all takes any answers.
      guard form.needsEngine || form.root.schema["properties"] != .emptyObject else {
        throw Form.noQuestions
      }
      try save(
        PublishedForm(form: form, isRetired: false, source: xform?.source),
        files: xform?.contents ?? [:])
      return AddedForm(
        form: form, isNew: true, warnings: try warnings(on: form, following: versions))
    }
    guard published.form.json == form.json else {
      throw SatchelError(
        .alreadyExists,
        tr("The form \(form.name) is published, and a published version never changes."),
        hint: tr("Set its version to \((versions.last?.version ?? 0) + 1), and add it again."))
    }
    var added = AddedForm(form: published.form, isNew: false, warnings: [])
    guard let xform else { return added }
    if published.source == nil {
      let entry = PublishedForm(
        form: published.form, isRetired: published.isRetired, source: xform.source)
      try save(entry, files: xform.contents)
    } else {
      let problem =
        tr(
          "The workbook has changed since \(form.name) was published. To publish the changes, raise its version."
        )
      added.warnings = [Warning(.notConverted, problem)]
    }
    return added
  }

  /// - Parameter converted: What the built-in converter made of it. That is published if it can be,
  ///   since every device can fill it in.
  func publish(_ xform: NewXForm, converted: Form?) throws -> AddedForm {
    let source = xform.source
    let versions = try versions(of: xform.definition.get("id"))
    let relatives = versions.filter { $0.source.map(source.hasSameXForm) == true }
    if let same = relatives.last(where: { Set($0.source?.media ?? []).isSuperset(of: source.media) }
    ) {
      if try store(
        xform.contents.filter { hash, _ in same.source?.files.contains { $0.sha256 == hash } == true
        })
      {
        try save(same)
      }
      return AddedForm(form: same.form, isNew: false, warnings: [])
    }
    if let converted, relatives.isEmpty,
      versions.contains(where: { $0.form.json == converted.json })
        || !versions.contains(where: {
          $0.form.needsEngine
            && ($0.version >= converted.version || $0.source?.version == source.version)
        })
    {
      return try publish(converted, beside: xform)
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
    let own = Int(digits: source.version.utf8).flatMap { (next...1 << 53).contains($0) ? $0 : nil }
    return try publish(xform.form(numbered: own ?? next), beside: xform)
  }

  func save(_ entry: PublishedForm, files: [Digest: Bytes] = [:]) throws {
    let position = try ledger.append(.form(entry))
    try db.save(entry, changed: position)
    _ = try store(files)
    let inUse = try db.catalog().entries.filter { !$0.isRetired }
    try db.offerFormFiles(
      Set(inUse.flatMap { $0.source?.files ?? [] }.map(\.sha256)), changed: position)
    // Devices with no XForms can now use the assignments that were withheld from them.
    let earlier = catalog.versions(of: entry.formID).map(\.form)
    if !entry.form.needsEngine, !earlier.isEmpty, earlier.allSatisfy(\.needsEngine) {
      try db.reissueAssignments(on: entry.formID) {
        try ledger.append(.assignment(hash: $0, isCancelled: false))
      }
    }
  }

  /// Returns whether any was new or damaged.
  private func store(_ files: [Digest: Bytes]) throws -> Bool {
    try files.keys.sorted().filter { try db.saveFormFile(files[$0] ?? [], hash: $0) }.isEmpty
      == false
  }

  private func versions(of id: String) throws -> [PublishedForm] {
    if let published = try? catalog.id(matching: id), !published.isIdentical(with: id) {
      throw SatchelError(
        .formInvalid, tr("A form is already published as \(published)."),
        hint: tr("Spell the id the same way, or choose another."))
    }
    return catalog.versions(of: id)
  }

  private func warnings(on form: Form, following versions: [PublishedForm]) throws -> [Warning] {
    if form.needsEngine {
      let names = try db.devices().filter(\.lacksXForms).map { "\($0.account) (\($0.id.short))" }
      let problem =
        tr(
          "\(names.count, "device") must have Satchel updated before this form and its assignments are sent there: \(names.joined(separator: ", ").abridged(to: 2000))."
        )
      return names.isEmpty ? [] : [Warning(.needsUpdate, problem)]
    }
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
