import SatchelCore

extension SatchelError {
  static func noSuchReport(_ id: ReportID) -> Self {
    Self(.notFound, tr("There is no report \(id)."), remedy: .seeList(.depotReports))
  }

  static func onlyADuplicate(_ id: ReportID, of original: ReportID) -> Self {
    Self(
      .wrongState,
      tr("The report \(id.short) is only a duplicate of \(original.short). Nothing was changed."),
      hint: tr("Do that to \(original.short), which is the one that counts."))
  }

  static func changedSinceShown(_ id: ReportID, head: Int) -> Self {
    Self(
      .reportConflict,
      tr(
        "The report \(id.short) has changed since it was shown: it is now at revision \(head). Nothing was changed."
      ),
      remedy: .lookAgainAndDecide(id))
  }
}
