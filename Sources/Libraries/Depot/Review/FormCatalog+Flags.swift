import SatchelCore

extension FormCatalog {
  /// What the office should look at in a revision.
  ///
  /// - Parameter photos: Its own, and those that an app sent afterwards.
  func flags(
    on operation: ReportOperation, photos: [Photo], logic: (PublishedForm) -> any FormLogic
  ) -> [FieldFault] {
    guard let own = self[operation.formHash] else { return [] }
    // A phone does not say which lists it had, so answers that fit any of that version's are right.
    let others = operation.isFromPhone ? siblings(of: own).filter { $0.form !== own.form } : []
    let context = FillingContext(of: operation)
    let content = ReportContent(payload: operation.payload, photos: photos)
    let best = (others + [own]).bestFit { ReportRules(logic($0), in: context).flags(in: content) }
    let missing = operation.absentFiles(beside: photos)
    return (best?.flags ?? [])
      + missing.map { FieldFault($0, tr("names a file that did not come from the phone")) }
  }
}
