import SatchelCore

extension ReportRules {
  /// What the office should look at in a revision.
  ///
  /// - Parameter photos: Its own, and those that an app sent afterwards.
  func flags(on operation: ReportOperation, photos: [Photo]) -> [FieldFault] {
    let missing = (operation.submission?.missing ?? []).filter { field in
      !photos.contains { $0.field == field }
    }
    return flags(in: ReportContent(payload: operation.payload, photos: photos))
      + missing.map { FieldFault($0, tr("names a file that did not come from the phone")) }
  }
}
