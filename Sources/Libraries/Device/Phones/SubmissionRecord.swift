import SatchelCore

/// What the device remembers of one XML from a phone. It outlasts the report, so that the same
/// bytes are never signed twice, and late files find their base.
package struct SubmissionRecord: Sendable {
  /// What is needed to sign it, and is not kept afterwards.
  struct Unsigned: Sendable {
    var payload: JSONValue
    var filledAt: LocalTime?
    /// For each question that names a file, the file's name.
    var namedFiles: JSONObject
    /// The names of those that the phone has shrunk.
    var reduced: [String] = []
    var entities: [EntityChange] = []
  }

  package var submission: PhoneSubmission
  package internal(set) var reportID: ReportID
  package let formHash: Digest
  package let person: String
  /// When the latest of its files came.
  package var received: Timestamp
  var assignmentID: String?
  var assignmentHash: Digest?
  /// All that have come, the XML first.
  package var files: [Photo] = []
  /// The last operation that this device signed for it.
  var signed: ReportOperation.Base?
  /// Whether it edits a submission that this device had not signed.
  var isOrphan = false
  var unsigned: Unsigned?
  /// Tells the same answers in other bytes, such as Briefcase's, from other answers.
  var answersHash: Digest?
  /// Whether nothing showed it to be finalized.
  var mayBeDraft = false
  /// Those of its files that are cut off.
  var damaged: [Digest] = []
  /// Its changes to entity lists without their values, so that late files and edits keep their links.
  var entityLinks: [EntityChange] = []
  /// The names of the files that it names, and that have not come whole.
  package internal(set) var lacking: [String] = []

  /// Whether it has files that are in no operation, since its last part has not come.
  package var isUnfinished: Bool { unsigned != nil }
}

extension SubmissionRecord: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      submission: json.get("submission"), reportID: json.get("reportId"),
      formHash: json.get("formHash"),
      person: json.get("by"), received: json.get("received"),
      assignmentID: json.optional("assignmentId"),
      assignmentHash: json.optional("assignmentHash"), files: json.get("files"),
      isOrphan: json.get("orphan"))
    signed = try (json.optional("operationId") as OperationID?).map {
      ReportOperation.Base(id: $0, hash: try json.get("operationHash"), revision: nil)
    }
    unsigned = try (json.optional("payload") as JSONValue?).map {
      try Unsigned(
        payload: $0, filledAt: json.optional("filledAt"), namedFiles: json.get("namedFiles"),
        reduced: json.optional("reduced") ?? [], entities: json.optional("entities") ?? [])
    }
    answersHash = try json.optional("answersHash")
    mayBeDraft = try json.optional("mayBeDraft") ?? false
    damaged = try json.optional("damaged") ?? []
    entityLinks = try json.optional("entityLinks") ?? []
    lacking = try json.optional("lacking") ?? []
  }

  package var json: JSONValue {
    .sparse([
      "submission": submission, "reportId": reportID, "formHash": formHash, "by": person,
      "received": received,
      "assignmentId": assignmentID, "assignmentHash": assignmentHash, "files": files,
      "orphan": isOrphan,
      "operationId": signed?.id, "operationHash": signed?.hash, "payload": unsigned?.payload,
      "filledAt": unsigned?.filledAt, "namedFiles": unsigned?.namedFiles,
      "reduced": unsigned?.reduced, "answersHash": answersHash, "mayBeDraft": mayBeDraft,
      "damaged": damaged, "lacking": lacking, "entities": unsigned?.entities,
      "entityLinks": entityLinks.isEmpty ? nil : entityLinks,
    ])
  }
}

extension SubmissionRecord {
  /// A whole file takes the place of one of its name that was cut off.
  mutating func add(_ file: Photo, isWhole: Bool) {
    if isWhole {
      files.removeAll { $0.name == file.name && damaged.contains($0.sha256) }
    } else {
      damaged.append(file.sha256)
    }
    files.append(file)
  }
}
