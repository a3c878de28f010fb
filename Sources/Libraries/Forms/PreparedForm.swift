import SatchelCore
import SatchelDepot
import SatchelXForms

/// A form that has been read and checked.
package struct PreparedForm: Sendable {
  enum Content {
    case json(Bytes)
    case xform(NewXForm)
  }

  let content: Content
  var warnings: [Warning] = []

  package func publish(
    in forms: Forms, renaming pairs: [(old: String, new: String)] = [], isDryRun: Bool = false
  ) throws -> AddedForm {
    var added =
      switch content {
      case .json(let text): try forms.add(text, renaming: pairs, isDryRun: isDryRun)
      case .xform(let xform): try forms.add(xform, renaming: pairs, isDryRun: isDryRun)
      }
    added.warnings = warnings + added.warnings
    return added
  }

  /// What would run it, for a person who tries it first.
  package func logic() throws -> any FormLogic {
    switch content {
    case .json(let text): return SchemaLogic(try Forms.reviewed(text, respelling: true))
    case .xform(let xform):
      return try XFormEngine().logic(of: xform.form(numbered: 1), from: xform.source) {
        xform.contents[$0] ?? []
      }
    }
  }

  /// Nil for a form in JSON.
  package var source: FormSource? {
    if case .xform(let xform) = content { xform.source } else { nil }
  }

  /// One of its pictures or sounds.
  package func media(named name: String) -> Bytes? {
    guard case .xform(let xform) = content else { return nil }
    return xform.source.media(named: name).flatMap { xform.contents[$0.sha256] }
  }
}
