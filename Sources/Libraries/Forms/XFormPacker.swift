import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelXForms

/// Checks an XForm, and gathers the files that it names.
struct XFormPacker {
  let xform: XForm
  let packed: NewXForm

  /// - Parameters:
  ///   - xml: The XForm.
  ///   - conversion: Where it came from, if that was a workbook.
  ///   - workbook: The workbook's hash.
  ///   - media: Gives the file of that name, if the person gave one.
  init(
    _ xml: Bytes, from conversion: Pyxform.Conversion?, workbook: Digest?,
    media: (String) throws -> Bytes?
  ) throws {
    var total = xml.count
    try Limit.formFileBytes.check(total)
    do { xform = try XForm(parsing: xml) } catch let error as SatchelError
      where error.code != .limitExceeded
    {
      throw SatchelError(
        .formInvalid, error.message, remedy: error.remedy,
        faults: error.faults.map { conversion?.placed($0) ?? $0 })
    }
    guard xform.hasQuestions else { throw Form.noQuestions }
    try Limit.formFiles.check(xform.fileNames.count)
    var named: [String: Bytes] = [:]
    // Each device makes the list of assignments itself.
    for name in xform.fileNames where name != AssignmentList.fileName {
      let own = name == XForm.externalChoicesFile ? conversion?.itemsets : nil
      named[name] = try own ?? media(name)
      total += named[name]?.count ?? 0
      try Limit.formFileBytes.check(total)
    }
    var contents: [Digest: Bytes] = [:]
    func file(_ name: String, _ bytes: Bytes) -> FormSource.File {
      let hash = Digest(of: bytes)
      contents[hash] = bytes
      return FormSource.File(name: name, sha256: hash, size: bytes.count)
    }
    var source = FormSource(
      version: xform.version, xform: file("form.xml", xml),
      media: xform.fileNames.compactMap { name in named[name].map { file(name, $0) } },
      missing: xform.fileNames.filter { named[$0] == nil }, workbook: workbook)
    source.phoneObstacles = xform.phoneObstacles
    packed = NewXForm(source: source, contents: contents, definition: try xform.definition())
    try xform.checkLists(named)
  }

  var missingNames: [String] { packed.source.missing.filter { $0 != AssignmentList.fileName } }

  var missingMedia: SatchelError? {
    let names = missingNames
    guard !names.isEmpty else { return nil }
    return SatchelError(
      .formInvalid,
      tr("The form names \(names.count, "file") that did not come with it, so nothing was added."),
      remedy: .giveMediaOrAllowMissing,
      faults: names.prefix(200).map { FieldFault($0, tr("is missing")) })
  }
}
