import SatchelCore

extension SatchelError {
  static func noSuchReport(_ id: ReportID) -> Self {
    Self(.notFound, "There is no report \(id).", remedy: .seeList(.depotReports))
  }

  static func onlyADuplicate(_ id: ReportID, of original: ReportID, verb: String) -> Self {
    Self(
      .wrongState,
      "The report \(id.short) is only a duplicate of \(original.short). Nothing was changed.",
      hint: "\(verb) \(original.short), which is the one that counts.")
  }

  static func changedSinceShown(_ id: ReportID, head: Int) -> Self {
    Self(
      .reportConflict,
      "The report \(id.short) has changed since it was shown: its head is revision \(head). Nothing was changed.",
      remedy: .lookAgainAndDecide(id))
  }
}
