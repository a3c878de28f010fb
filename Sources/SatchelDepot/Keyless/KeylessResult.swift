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

/// Names a revision as a device would. After a restore, its number may mean another.
struct RevisionTag: Sendable, JSONConvertible {
  let id: OperationID
  let hash: Digest

  init(_ entry: ReportHistory.Entry) { (id, hash) = (entry.id, entry.hash) }

  init(json: JSONValue) throws {
    guard let parts = json.string?.split(separator: ".").map(String.init), parts.count == 2,
      let id = OperationID(parts[0]), let hash = Digest(hex: parts[1])
    else { throw JSONValue.expected("a revisionTag") }
    self.id = id
    self.hash = hash
  }

  var json: JSONValue { .string("\(id).\(hash)") }
}
