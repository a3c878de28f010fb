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
