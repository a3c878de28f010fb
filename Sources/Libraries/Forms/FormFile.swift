import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform
import SatchelTables

/// A form as a person gives it: JSON, an XLSForm workbook, or an XForm.
package struct FormFile {
  package var media = FormMedia()
  package var allowsMissingMedia = false
  /// Has the built-in converter leave out what it cannot convert, so that every device gets the rest.
  package var skipsUnsupported = false
  private let bytes: Bytes
  private let name: String

  package init(_ bytes: Bytes, named name: String) {
    self.bytes = bytes
    self.name = name
  }

  /// Reads and checks it, and publishes nothing.
  package func prepare(_ environment: Environment) throws -> PreparedForm {
    let isOldWorkbook = XLSForm.isOldWorkbook(bytes)
    if isOldWorkbook || XLSForm.recognises(bytes) {
      try Limit.formFileBytes.check(bytes.count)
      return try prepareWorkbook(isOld: isOldWorkbook, environment)
    }
    let opening =
      (try? DecodedText(Bytes(bytes.prefix(4096)), guessing: false).utf8.text.trimmed) ?? "{"
    switch opening.first {
    case "<":
      return try prepared(XFormPacker(bytes, from: nil, media: media, workbook: nil), from: nil)
    // A comment is named with its line as JSON is read.
    case "{", "[", "/": return PreparedForm(plain: bytes, isConverted: false)
    default:
      throw SatchelError(
        .formInvalid,
        opening.isEmpty ? tr("It is empty.") : tr("It is not an Excel workbook, an XForm or JSON."),
        hint: opening.isEmpty
          ? tr("Copy or download it again.")
          : tr("Save an XLSForm as .xlsx, with its sheets survey and choices."))
    }
  }

  private func prepareWorkbook(isOld: Bool, _ environment: Environment) throws -> PreparedForm {
    let builtIn = Result {
      isOld ? nil : try XLSForm(bytes, fileName: name, skippingUnsupported: skipsUnsupported)
    }
    let converted = try? builtIn.get()
    var plain = PreparedForm(plain: converted?.json.pretty, warnings: converted?.warnings ?? [])
    if converted?.isWhole == false { return plain }
    // Its own limits keep an archive that unpacks without end from pyxform.
    if case .failure(let error as SatchelError) = builtIn, error.code == .limitExceeded {
      throw error
    }
    let packer: XFormPacker
    let conversion: Pyxform.Conversion
    do {
      let fallbackID = String(name.prefix { $0 != "." })
      guard
        let result = try Pyxform(environment: environment).convert(
          bytes, isOldFormat: isOld, fallbackID: fallbackID)
      else {
        return converted == nil ? try refuseForLackOfPyxform(builtIn) : plain
      }
      conversion = result
      packer = try XFormPacker(
        result.xform, from: result, media: media, workbook: Digest(of: bytes))
      try converted.map { try packer.xform.refuseUnlessItCovers($0.json) }
    } catch let error as SatchelError where converted != nil && error.code == .formInvalid {
      let cause = error.faults.first?.description ?? error.message
      plain.warnings.append(
        Warning(
          .notConverted,
          tr("It is published with no XForm, since ODK would not read it as Satchel does. \(cause)")
        ))
      return plain
    }
    var prepared = try prepared(packer, from: conversion)
    prepared.plain = plain.plain
    return prepared
  }

  private func prepared(_ packer: XFormPacker, from conversion: Pyxform.Conversion?) throws
    -> PreparedForm
  {
    let remarks =
      (conversion?.warnings ?? []) + packer.xform.remarks.map { conversion?.placed($0) ?? $0 }
    var prepared = PreparedForm(
      xform: packer.packed, warnings: remarks.map { Warning(.notConverted, $0.description) })
    prepared.warnings +=
      packer.warnings
      + packer.xform.phoneObstacles.map {
        Warning(.notForPhones, tr("It is not offered to phones. \($0.translated)"))
      }
    guard let refusal = packer.missingMedia else { return prepared }
    if allowsMissingMedia {
      let names = packer.missingNames.joined(separator: ", ").abridged(to: 1000)
      prepared.warnings.append(
        Warning(
          .notFound, tr("It goes without these files, and a list among them is empty: \(names)."))
      )
    } else {
      prepared.missingMedia = refusal
    }
    return prepared
  }

  private func refuseForLackOfPyxform(_ builtIn: Result<XLSForm?, any Error>) throws -> PreparedForm
  {
    let lack = tr("This machine has no pyxform, or no python3 of 3.10 or newer to run it.")
    guard case .failure(let error as SatchelError) = builtIn else {
      throw SatchelError(
        .formInvalid, tr("Only pyxform reads an .xls workbook. \(lack)"),
        hint: tr("Install python3, or save it as .xlsx."))
    }
    throw error.restated(
      message: tr("\(error.message) \(lack) With both, Satchel takes every XLSForm."))
  }
}
