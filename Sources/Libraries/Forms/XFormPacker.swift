import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform
import SatchelTables
import SatchelXForms

/// Checks an XForm, and gathers the files that it names. Each list is read once, here.
struct XFormPacker {
  let xform: XForm
  private(set) var warnings: [Warning] = []
  private let xml: Bytes
  private let form: FormFile
  private var names: [String]
  private var files: [String: Bytes] = [:]
  private var rowNumbers: [String: [Int]] = [:]
  private var savedHashes: [String: Digest] = [:]
  private var totalBytes = 0

  /// - Parameter conversion: Where it came from, if that was a workbook.
  init(_ xml: Bytes, from conversion: Pyxform.Conversion?, in form: FormFile) throws {
    try Limit.formFileBytes.check(xml.count)
    do { xform = try XForm(parsing: xml) } catch let error as SatchelError
      where error.code != .limitExceeded
    {
      throw SatchelError(
        .formInvalid, error.message, remedy: error.remedy,
        faults: error.faults.map { conversion?.placed($0) ?? $0 })
    }
    guard xform.hasFields else { throw Form.noQuestions }
    self.xml = xml
    self.form = form
    names = xform.fileNames
    totalBytes = xml.count
    try Limit.formFiles.check(names.count)
    if names.contains(XForm.externalChoicesFile) {
      files[XForm.externalChoicesFile] = conversion?.itemsets
    }
    for name in names where name != AssignmentList.fileName && files[name] == nil {
      try addUnlessItIsAnEntityList(name)
    }
    try xform.checkLists(files, rowNumbers: rowNumbers, mayBeEmpty: form.allowsMissingMedia)
    let pictures = try xform.pictures(in: files).filter { !names.contains($0) }
    names += pictures
    try Limit.formFiles.check(names.count)
    for name in pictures { try add(name) }
  }

  /// Each device makes the list of assignments itself, and those of entities.
  var missingNames: [String] {
    let lists = (form.entityLists + xform.entityLists.map(\.name)).map { "\($0).csv" }
    return names.filter { files[$0] == nil && $0 != AssignmentList.fileName && !lists.contains($0) }
  }

  var missingMedia: SatchelError? {
    let names = missingNames
    guard !names.isEmpty else { return nil }
    return SatchelError(
      .formInvalid,
      tr("The form names \(names.count, "file") that did not come with it, so nothing was added."),
      remedy: .giveMediaOrAllowMissing,
      faults: names.prefix(200).map { FieldFault($0, tr("is missing")) })
  }

  /// - Parameter workbook: The hash of the workbook that it came from.
  func pack(workbook: Digest?) throws -> NewXForm {
    var contents: [Digest: Bytes] = [:]
    func file(_ name: String, _ bytes: Bytes) -> FormSource.File {
      let hash = Digest(of: bytes)
      contents[hash] = bytes
      return FormSource.File(name: name, sha256: hash, size: bytes.count)
    }
    var source = FormSource(
      version: xform.version, xform: file("form.xml", xml),
      media: names.compactMap { name in files[name].map { file(name, $0) } },
      missing: names.filter { files[$0] == nil }, workbook: workbook)
    source.phoneObstacles = xform.phoneObstacles
    var packed = NewXForm(source: source, contents: contents, definition: try xform.definition())
    packed.savedHashes = savedHashes
    return packed
  }

  /// People try a form out with a file in place of its list, and leave that in the folder.
  private mutating func addUnlessItIsAnEntityList(_ name: String) throws {
    if let own = xform.entityLists.first(where: { $0.fileName == name }) {
      guard try form.media.contents(named: name) != nil else { return }
      let problem = tr(
        "\(name) is left out, since the form changes the list of that name, and reads that.")
      return warnings.append(Warning(.notConverted, problem, remedy: .loadList(own.name)))
    }
    try add(name)
    guard files[name] != nil, form.entityLists.contains(where: { "\($0).csv" == name }) else {
      return
    }
    warnings.append(
      Warning(
        .inputDoubtful, tr("It reads the file \(name), and not the depot's list of that name."),
        remedy: .advice(tr("To have it read the list, add it without that file."))))
  }

  private mutating func add(_ name: String) throws {
    guard let saved = try form.media.contents(named: name) else { return }
    savedHashes[name] = Digest(of: saved)
    let bytes = try locatingErrors(in: name) { try read(saved, named: name) }
    files[name] = bytes
    totalBytes += bytes.count
    try Limit.formFileBytes.check(totalBytes)
  }

  private mutating func read(_ saved: Bytes, named name: String) throws -> Bytes {
    switch Path(name).fileExtension {
    case "csv":
      let list = try Table.list(
        saved: saved, columns: xform.columns(ofList: name), encoding: form.encoding)
      rowNumbers[name] = list.rowNumbers
      warnings += list.warnings.map { $0.located(in: name) }
      return list.text
    case "geojson": return try saved.savedText(in: form.encoding)
    default: return saved
    }
  }
}
