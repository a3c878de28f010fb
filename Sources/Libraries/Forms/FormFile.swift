import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelTables

/// A form as a person gives it: JSON, an XLSForm workbook, or an XForm.
package struct FormFile {
  private static let sheetNames = ["survey", "choices", "settings", "external_choices", "entities"]
  /// Those that make the form. Authors keep their own working in other columns.
  private static let columnNames: Set = [
    "type", "name", "label", "hint", "required", "relevant", "relevance", "constraint",
    "calculation",
    "calculate", "default", "choice_filter", "repeat_count", "read_only", "trigger", "bind",
    "list_name", "form_id", "version", "instance_name", "save_to",
  ]

  package var media = FormMedia()
  package var allowsMissingMedia = false
  /// The names of the depot's entity lists, for which it needs no file.
  package var entityLists: [String] = []
  /// Of a form in JSON, or of the lists in CSV and GeoJSON. They are published as UTF-8.
  package var encoding: String?
  private let bytes: Bytes
  private let name: String

  package init(_ bytes: Bytes, named name: String) {
    self.bytes = bytes
    self.name = name
  }

  /// Reads and checks it, and publishes nothing.
  package func prepare(_ environment: Environment) throws -> PreparedForm {
    let isOldWorkbook = bytes.starts(with: Workbook.oldFormatMark)
    if isOldWorkbook || Workbook.recognises(bytes) {
      let conversion = try convert(isOldWorkbook: isOldWorkbook, environment)
      return try prepare(xform: conversion.xform, from: conversion)
    }
    // An XForm names its own encoding, and is kept byte for byte.
    if Self.opening(of: bytes) == "<" { return try prepare(xform: bytes, from: nil) }
    let text = try bytes.savedText(in: encoding)
    switch Self.opening(of: text) {
    case "<": return try prepare(xform: bytes, from: nil)
    // A comment is named with its line as JSON is read.
    case "{", "[", "/": return PreparedForm(content: .json(text))
    case nil:
      throw SatchelError(.formInvalid, tr("It is empty."), hint: tr("Copy or download it again."))
    default:
      throw SatchelError(
        .formInvalid, tr("It is not an Excel workbook, an XForm or JSON."),
        hint: tr("Save an XLSForm as .xlsx, with its sheets survey and choices."))
    }
  }

  private static func opening(of text: Bytes) -> Character? {
    Bytes(text.prefix(4096)).withoutByteOrderMark.text.trimmed.first
  }

  private func convert(isOldWorkbook: Bool, _ environment: Environment) throws -> Pyxform.Conversion
  {
    try Limit.formFileBytes.check(bytes.count)
    if !isOldWorkbook { try checkWorkbook() }
    let fallbackID = String(name.prefix { $0 != "." })
    return try Pyxform(environment: environment).convert(
      bytes, isOldFormat: isOldWorkbook, fallbackID: fallbackID)
  }

  /// Reading it here first keeps an archive that unpacks without end from pyxform. And pyxform would
  /// take a failed formula for a question's words, or for an empty cell.
  private func checkWorkbook() throws {
    let faults = try Workbook(bytes).failedFormulas(inSheets: Self.sheetNames) { heading in
      // A language follows a colon.
      Self.columnNames.contains(String(heading.prefix { $0 != ":" }).folded)
    }
    guard faults.isEmpty else { throw Pyxform.refusal(Array(faults.prefix(200))) }
  }

  private func prepare(xform xml: Bytes, from conversion: Pyxform.Conversion?) throws
    -> PreparedForm
  {
    let packer = try XFormPacker(xml, from: conversion, in: self)
    if !allowsMissingMedia, let refusal = packer.missingMedia { throw refusal }

    let remarks =
      (conversion?.warnings ?? []) + packer.xform.remarks.map { conversion?.placed($0) ?? $0 }
    var warnings = remarks.map { Warning(.notConverted, $0.description) }
    warnings += packer.warnings
    if !packer.missingNames.isEmpty {
      let names = packer.missingNames.joined(separator: ", ").abridged(to: 1000)
      let problem = tr("It goes without these files, and a list among them is empty: \(names).")
      warnings.append(Warning(.notFound, problem))
    }
    var prepared = PreparedForm(
      content: .xform(try packer.pack(workbook: conversion.map { _ in Digest(of: bytes) })))
    prepared.warnings =
      try warnings
      + prepared.logic().phoneObstacles.map {
        Warning(.notForPhones, tr("It is not offered to phones. \($0.translated)"))
      }
    return prepared
  }
}
