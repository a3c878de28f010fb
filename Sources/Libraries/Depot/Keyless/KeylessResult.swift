import SatchelCore

/// The verdict on one report.
struct KeylessResult: Sendable, JSONRepresentable {
  let localID: String?
  let verdict: Verdict
  var reportID: ReportID?
  var formID: String?
  /// What it became, or with a conflict the head, for the app to build on.
  var revision: ReportHistory.Entry?
  var head: ReportOperation?

  var json: JSONValue {
    JSONValue.record(["localId": localID]).adding(
      .sparse([
        "status": verdict.status, "serverId": reportID, "revision": revision?.verdict.revision,
        "revisionTag": revision.map(RevisionTag.init), "serverPayload": head?.payload,
        "serverPayloadVersion": head?.schemaVersion,
        "errorCode": verdict.code,
        "faults": verdict.faults.isEmpty ? nil : verdict.faults,
      ]))
  }
}
