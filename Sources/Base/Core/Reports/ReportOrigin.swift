/// Who filled a report in, when, and on what. No later version of the report changes it.
package struct ReportOrigin: Sendable {
  /// What ODK calls its first submission. Nil on a form with no XForm.
  package let instanceID: String?
  /// As the form's author wrote it, which is the same at every depot.
  package let formVersion: String
  package let filledBy: String
  package let filledAt: LocalTime
  package let deviceID: PartyID
  /// How often its answers have changed since.
  package let editCount: Int

  /// Follows the head's bases back, as far as they are among `others`.
  package init(
    of head: ReportOperation, among others: [Digest: ReportOperation], _ catalog: FormCatalog
  ) {
    let descent = head.descent(among: others)
    let first = descent[descent.count - 1]
    let source = catalog[first.formHash]?.source
    instanceID = source == nil ? first.submission?.instanceID : first.instanceID
    formVersion = source?.version ?? String(first.schemaVersion)
    filledBy = first.author.by
    filledAt = first.timeOfFilling
    deviceID = first.author.deviceID
    editCount = zip(descent, descent.dropFirst()).count { $0.payload != $1.payload }
  }
}

extension ReportOperation {
  /// Itself, its base, that one's base and so on, as far as they are among `others`.
  package func descent(among others: [Digest: ReportOperation]) -> [ReportOperation] {
    Array(sequence(first: self) { $0.base.flatMap { others[$0.hash] } })
  }
  /// Its phone's, or the one that an older form works out, or else one that is made from its report's ID.
  package var instanceID: String {
    submission?.instanceID ?? payload["meta"]?["instanceID"]?.string ?? "uuid:\(reportID)"
  }

  /// What a version that no phone made is called, as an edit of the one before it.
  package var instanceIDAsEdit: String { "uuid:\(id)" }
}
