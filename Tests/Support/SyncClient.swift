import Foundation
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

/// An app with no keys, which is `curl`.
struct SyncClient {
  let scratch: Scratch
  var url: String
  var token: String
  var deviceID = "phone"

  func call(_ path: String, _ more: [String] = [], input: Bytes = []) throws -> (
    status: Int, json: JSONValue
  ) {
    let result = try scratch.run(
      [
        "curl", "-s", "-w", "%{stderr}%{http_code}", "-H", "Authorization: Bearer \(token)",
        url + path,
      ] + more, input: input)
    return (Int(result.errors) ?? 0, (try? result.json) ?? .null)
  }

  /// - Parameter reports: The items of the list, as text.
  func post(_ reports: String, version: Int = 1, cursor: String? = nil) throws -> (
    status: Int, json: JSONValue
  ) {
    let body =
      #"{"deviceId": "\#(deviceID)", "appVersion": "2.0", "schemaVersion": \#(version), "cursor": \#(cursor?.json ?? .null), "reports": [\#(reports)]}"#
    return try call("/v1/reports/sync", ["--json", "@-"], input: Bytes(body))
  }

  @discardableResult
  func send(
    _ localID: String, _ payload: String = #"{"condition": "good"}"#, on assignment: String = "A",
    base: Int? = nil,
    tag: JSONValue? = nil, serverID: ReportID? = nil, version: Int = 1
  ) throws -> JSONValue {
    let report = JSONValue.sparse([
      "localId": localID, "serverId": serverID, "assignmentId": assignment,
      "payload": try json(payload), "baseRevision": base, "baseTag": tag,
    ])
    return try #require(post(report.description, version: version).json.list("results").first)
  }

  func upload(_ photo: Path, to report: ReportID, _ fields: String...) throws -> (
    status: Int, json: JSONValue
  ) {
    try call("/v1/reports/\(report)/photos", (["photo=@\(photo)"] + fields).flatMap { ["-F", $0] })
  }
}

extension World {
  /// `satchel depot serve --sync` on this world's depot.
  func serve() throws -> Server { try Server("depot", in: scratch, ["--sync", "127.0.0.1:0"]) }

  func client(of server: Server, account: String = "north") throws -> SyncClient {
    SyncClient(
      scratch: scratch, url: server.syncUrl,
      token: try depot.tokens.issue(for: Invitee(account: account)).secret)
  }
}

extension JSONValue {
  /// A result from the JSON routes, such as `ACCEPTED 2` or `CONFLICT REPORT_CONFLICT`.
  var outcome: String {
    "\(self["status"]?.string ?? "none") \(self["errorCode"]?.string ?? self["revision"]?.description ?? "")"
  }
  var serverID: ReportID { get throws { try get("serverId") } }
}
