import SatchelCore
import SatchelPlatform

/// The versions of one form, at one depot or at several.
struct TableVersions {
  private let id: String
  /// Oldest first, each with the forms of a depot that has it.
  private let versions: [(entry: PublishedForm, forms: LoadedForms)]

  init(of id: String, in depots: [LoadedForms]) {
    self.id = id
    var seen = Set<Digest>()
    let all = depots.flatMap { forms in
      forms.catalog.versions(of: id).map { (entry: $0, forms: forms) }
    }
    versions = all.filter { seen.insert($0.entry.form.hash).inserted }.sorted(on: \.entry.version)
  }

  func newest() throws -> Form {
    guard let last = versions.last else {
      throw SatchelError(.notFound, tr("There is no form \(id)."), remedy: .publishForm)
    }
    return last.entry.form
  }

  /// Oldest first.
  func outlines(_ detail: FormOutline.Detail) throws -> [FormOutline] {
    var outlines: [FormOutline] = []
    try workInOrder(on: versions) {
      $0.forms.outline(of: $0.entry.form, detail)
    } consume: {
      outlines.append($0)
    }
    return outlines
  }

  /// A language as the newest version that has it spells it. Nil for the form's own.
  func language(typed: String) throws -> String? {
    var known: Set = ["default"]
    for (entry, forms) in versions.reversed() {
      let languages = forms.logic(of: entry).languages
      if let language = languages.first(where: { $0.isLanguage(typed) }) { return language }
      if "default".isLanguage(typed) { return nil }
      known.formUnion(languages)
    }
    throw SatchelError(
      .notFound, tr("The form has no labels in \(typed.abridged(to: 60))."),
      hint: tr("It has: \(known.sorted().joined(separator: ", "))."))
  }
}

extension String {
  /// `Kiswahili (sw)` is meant by all of that, by `kiswahili` and by `sw`.
  fileprivate func isLanguage(_ typed: String) -> Bool {
    languageCode == typed.languageCode || prefix { $0 != "(" }.matchKey == typed.matchKey
  }
}
