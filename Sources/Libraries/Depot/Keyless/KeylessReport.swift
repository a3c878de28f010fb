import SatchelCore

package struct KeylessReport: Sendable {
  let localID: String
  let serverID: ReportID?
  let assignmentID: String?
  let formID: String?
  let schemaVersion: Int
  let baseRevision: Int?
  let baseTag: RevisionTag?
  let payload: JSONValue

  init(_ json: JSONValue, payload text: Bytes, schemaVersion usual: Int) throws {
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
