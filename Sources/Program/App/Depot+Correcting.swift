import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelTables

/// What a table of corrections does, or in a dry run would do.
package struct CorrectedTable {
  package let reports: [Corrections.Corrected]
  package let assumptions: [String]
  package let warnings: [Warning]
}

extension DepotEngine {
  /// Makes an amendment of each row of a table in which a person has changed answers (C8).
  package func correct(
    from saved: Bytes, _ options: ReadingOptions, on typedID: String, by person: String,
    reason: String, isDryRun: Bool
  ) throws -> CorrectedTable {
    let table = try CorrectionTable(saved: saved, options)
    let comparison = try compare(table, on: forms.catalog().id(matching: typedID))
    let reports = try corrections.apply(
      comparison.corrections(), by: person, reason: reason, isDryRun: isDryRun)
    let warnings = reports.flatMap { report in
      report.warnings.map { $0.located(in: report.name ?? report.id.short) }
    }
    return CorrectedTable(
      reports: reports, assumptions: table.assumptions, warnings: comparison.warnings + warnings)
  }

  /// A table does not say whether it has its choices by their names or their labels, so it is taken
  /// for the one that it differs from least.
  private func compare(_ table: CorrectionTable, on form: String) throws -> TableComparison {
    func compared(withLabelsIn language: String?) throws -> TableComparison {
      var options = TableOptions()
      options.labelLanguage = language
      options.splitsChoices = table.splitsChoices
      return try tables.read(table.reports, on: form, options: options) {
        try TableComparison(table, with: $0)
      }
    }

    var best = try compared(withLabelsIn: nil)
    let languages = try forms.catalog().versions(of: form).last.map(forms.logic)?.languages ?? []
    for language in ["default"] + languages.filter({ !["default", ""].contains($0) })
    where best.differingChoices > 0 {
      let other = try compared(withLabelsIn: language)
      if other.differingChoices < best.differingChoices { best = other }
    }
    return best
  }
}
