import SatchelCore

/// The reports that an app with no keys sends in one request.
package struct KeylessBatch: Sendable {
  let deviceID: String
  let appVersion: String
  /// The newest that the app was given, by which a restore is noticed.
  let cursor: String?
  private let schemaVersion: Int
  /// Read one at a time, so that not even broken JSON in one report blocks another.
  private let texts: [Bytes]

  package init(parsing bytes: Bytes) throws {
    let (json, asides) = try JSONValue.parse(bytes, settingAside: .items(of: "reports"))
    deviceID = try json.name("deviceId")
    appVersion = try json.name("appVersion")
    schemaVersion = try json.count("schemaVersion") ?? json.get("schemaVersion")
    cursor = try json.optional("cursor")
    texts = try (json.get("reports") as [Int]).map { asides[$0] }
    try Limit.reportsInRequest.check(texts.count)
  }

  /// Each with its `localId`, if that can be read.
  package var reports:
    some Sequence<(localID: String?, report: Result<KeylessReport, SatchelError>)>
  {
    texts.lazy.map { text in
      var localID: String?
      let report = Result {
        let (json, payloads) = try JSONValue.parse(text, settingAside: .value(of: "payload"))
        localID = json["localId"]?.string
        return try KeylessReport(
          json, payload: payloads[json.get("payload")], schemaVersion: schemaVersion)
      }
      return (localID, report.mapError(SatchelError.init))
    }
  }
}

package struct KeylessReport: Sendable {
  let localID: String
  let serverID: ReportID?
  let assignmentID: String?
  let formID: String?
  let schemaVersion: Int
  let baseRevision: Int?
  let baseTag: RevisionTag?
  let payload: JSONValue

  fileprivate init(_ json: JSONValue, payload text: Bytes, schemaVersion usual: Int) throws {
    localID = try json.name("localId")
    serverID = try (json.optional("serverId") as String?).map { typed in
      try locatingErrors(in: "serverId") { try ReportID(json: typed.lowercased().json) }
    }
    assignmentID = try json.optional("assignmentId")
    formID = try json.optional("formId")
    schemaVersion = try json.count("schemaVersion") ?? usual
    baseRevision = try json.count("baseRevision").flatMap { $0 == 0 ? nil : $0 }
    baseTag = try json.optional("baseTag")
    guard baseTag == nil || baseRevision != nil else {
      throw SatchelError.invalid("baseTag needs a baseRevision.")
    }
    payload = try locatingErrors(in: "payload") {
      try JSONObject(json: JSONValue(parsing: text)).json
    }
  }
}

extension JSONValue {
  /// An app whose numbers are all floating-point writes 1 as `1.0`.
  fileprivate func count(_ key: String) throws -> Int? {
    guard let number = self[key]?.number, number.isInteger, let value = Int(exactly: number.double),
      value >= 0
    else { return try optional(key) }
    return try Int(json: value.json)
  }

  fileprivate func name(_ key: String) throws -> String {
    let text: String = try get(key)
    guard (1...200).contains(text.unicodeScalars.count) else {
      throw SatchelError.invalid("\(key) must have 1 to 200 characters.")
    }
    return text
  }
}
