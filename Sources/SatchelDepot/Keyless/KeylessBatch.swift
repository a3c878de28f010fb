import SatchelCore

/// The reports that an app with no keys sends in one request.
package struct KeylessBatch: Sendable {
  let deviceId: String
  let appVersion: String
  private let schemaVersion: Int
  private let entries: [JSONValue]
  /// Read one at a time, so that not even broken JSON in one report blocks another.
  private let payloads: [Bytes]

  package init(parsing bytes: Bytes) throws {
    let json: JSONValue
    (json, payloads) = try JSONValue.parse(bytes, settingAside: "payload")
    (deviceId, appVersion) = (try json.name("deviceId"), try json.name("appVersion"))
    (schemaVersion, entries) = (try json.get("schemaVersion"), try json.get("reports"))
    try Limit.reportsInRequest.check(entries.count)
  }

  /// Each with its `localId`, if it has one.
  package var reports:
    some Sequence<(localId: String?, report: Result<KeylessReport, SatchelError>)>
  {
    entries.lazy.map { entry in
      (entry["localId"]?.string, Result { try report(entry) }.mapError(SatchelError.init))
    }
  }

  private func report(_ json: JSONValue) throws -> KeylessReport {
    let text = payloads[try json.get("payload")]
    let serverId = try (json.optional("serverId") as String?).map { typed in
      try locatingErrors(in: "serverId") { try ReportID(json: typed.lowercased().json) }
    }
    let revision: Int? = try json.optional("baseRevision")
    return try KeylessReport(
      localId: json.name("localId"), serverId: serverId,
      assignmentId: json.optional("assignmentId"),
      schemaVersion: json.optional("schemaVersion") ?? schemaVersion,
      baseRevision: revision == 0 ? nil : revision,
      payload: locatingErrors(in: "payload") { try JSONObject(json: JSONValue(parsing: text)).json }
    )
  }
}

package struct KeylessReport: Sendable {
  let localId: String
  let serverId: ReportID?
  let assignmentId: String?
  let schemaVersion: Int
  let baseRevision: Int?
  let payload: JSONValue
}

/// The verdict on one of them.
package struct KeylessResult: Sendable, JSONRepresentable {
  let localId: String?
  let verdict: Verdict
  var reportId: ReportID?
  /// Given with a conflict, for the app to merge with and build on.
  var head: (revision: Int, payload: JSONValue)?

  package var json: JSONValue {
    JSONValue.record(["localId": localId]).adding(
      .sparse([
        "status": verdict.status, "serverId": reportId,
        "revision": verdict.revision ?? head?.revision,
        "serverPayload": head?.payload, "errorCode": verdict.code,
        "faults": verdict.faults.isEmpty ? nil : verdict.faults,
      ]))
  }
}

extension JSONValue {
  fileprivate func name(_ key: String) throws -> String {
    let text: String = try get(key)
    guard (1...200).contains(text.unicodeScalars.count) else {
      throw SatchelError.invalid("\(key) must have 1 to 200 characters.")
    }
    return text
  }
}
