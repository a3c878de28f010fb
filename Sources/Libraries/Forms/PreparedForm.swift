import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelXForms

/// A form that has been read and checked. A workbook can give both a plain form and an XForm.
package struct PreparedForm: Sendable {
  /// The text of a form that its schema can run.
  var plain: Bytes?
  /// Whether that text was made from a workbook.
  var isConverted = true
  var xform: NewXForm?
  package internal(set) var warnings: [Warning] = []
  /// Why it cannot be published, if it lacks files.
  var missingMedia: SatchelError?

  package func publish(in forms: Forms, isDryRun: Bool = false) throws -> AddedForm {
    if let missingMedia {
      // Satchel 1.0.0 took such a workbook with no media, and adding it again must go on working.
      guard var same = try? plain.map({ try forms.add($0, isConverted: true, isDryRun: true) }),
        !same.isNew
      else {
        throw missingMedia
      }
      let problem = tr("It gets its XForm once it is added with its media.")
      same.warnings.append(Warning(.notFound, problem, remedy: .giveMediaOrAllowMissing))
      return same
    }
    var xform = xform
    xform?.converted = plain
    var added =
      try xform.map { try forms.add($0, isDryRun: isDryRun) }
      ?? forms.add(plain ?? [], isConverted: isConverted, isDryRun: isDryRun)
    added.warnings = warnings + added.warnings
    return added
  }

  /// What would run it, for a person who tries it first.
  package func logic() throws -> any FormLogic {
    let form =
      try (plain == nil ? xform?.form(numbered: 1) : nil)
      ?? Forms.reviewed(plain ?? [], respelling: !isConverted)
    guard let xform else { return SchemaLogic(form) }
    return try XFormEngine().logic(of: form, from: xform.source) { xform.contents[$0] ?? [] }
  }

  /// One of its pictures or sounds.
  package func media(named name: String) -> Bytes? {
    xform?.source.media(named: name).flatMap { xform?.contents[$0.sha256] }
  }
}
