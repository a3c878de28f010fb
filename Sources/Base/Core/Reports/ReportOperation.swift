/// One immutable change to one report, holding the whole payload and the photo list.
package struct ReportOperation: Sendable {
  package enum Kind: String, Sendable, JSONConvertible {
    case write
    /// Gives up the device's open proposals, and makes no revision.
    case concede
  }

  /// The operation that the author started from.
  package struct Base: Equatable, Sendable {
    package let id: OperationID
    package let hash: Digest
    /// Nil if it was not a revision when the author saw it.
    package let revision: Int?

    package init(id: OperationID, hash: Digest, revision: Int?) {
      self.id = id
      self.hash = hash
      self.revision = revision
    }

    func names(_ id: OperationID, hash: Digest) -> Bool { self.id == id && self.hash == hash }
  }

  /// Who made the operation, and for whom.
  package struct Author: Sendable {
    package var depotID: PartyID
    /// The device, or the depot where a person there amended the report.
    package var deviceID: PartyID
    package var account: String
    package var by: String
    package var sequence: Int
    package var time: Timestamp
    package var appVersion: String

    package init(
      depotID: PartyID, deviceID: PartyID, account: String, by: String, sequence: Int,
      time: Timestamp, appVersion: String
    ) {
      self.depotID = depotID
      self.deviceID = deviceID
      self.account = account
      self.by = by
      self.sequence = sequence
      self.time = time
      self.appVersion = appVersion
    }
  }

  /// What an app with no keys calls its device and the report. The depot signs for such an app.
  package struct Keyless: Sendable, JSONConvertible {
    package let deviceID: String
    package let localID: String

    package init(deviceID: String, localID: String) {
      self.deviceID = deviceID
      self.localID = localID
    }
    package init(json: JSONValue) throws {
      try self.init(deviceID: json.get("deviceId"), localID: json.get("localId"))
    }
    package var json: JSONValue { .record(["deviceId": deviceID, "localId": localID]) }
  }

  package var id: OperationID
  package var kind = Kind.write
  package var author: Author
  package var reportID: ReportID
  package var base: Base?
  package var resolves: [OperationID] = []
  package var assignmentID: String?
  package var assignmentHash: Digest?
  package var formID: String
  package var schemaVersion: Int
  package var formHash: Digest
  package var payload: JSONValue
  package var photos: [Photo]
  package var keyless: Keyless?
  /// On a form with an XForm, the local time that its rules took for now. Amendments keep it.
  package var filledAt: LocalTime?
  package var submission: PhoneSubmission?
  /// Of an amendment: the questions that still name a file which never came from the phone.
  package var missing: [String] = []
  /// What it does to entity lists, with one change for each row.
  package var entities: [EntityChange] = []
  /// Why a person at the depot amended the report.
  package var reason: String?
  /// The ledger keeps the line's hash for ever, and without this the answers could be guessed from
  /// it. The earliest operations have none.
  package var salt: String?

  package init(
    id: OperationID, author: Author, reportID: ReportID, form: Form.Reference, payload: JSONValue,
    photos: [Photo], salt: String?
  ) {
    self.salt = salt
    self.id = id
    self.author = author
    self.reportID = reportID
    (formID, schemaVersion, formHash) = form
    self.payload = payload
    self.photos = photos
  }

  package var content: ReportContent { ReportContent(payload: payload, photos: photos) }

  /// The questions that name a file which has not come from the phone, and is not among these.
  package func absentFiles(beside photos: [Photo]) -> [String] {
    (submission?.missing ?? missing).filter { field in !photos.contains { $0.field == field } }
  }

  /// Takes over the absent files of the version that it amends, as far as it still names them.
  package mutating func inheritAbsentFiles(from origin: ReportOperation) {
    let names = origin.absentFiles(beside: origin.photos).compactMap { field in
      origin.payload.answers().first { $0.0.joined(separator: ".") == field }?.1
    }
    guard !names.isEmpty else { return }
    missing = payload.answers().filter { names.contains($1) }.map { $0.0.joined(separator: ".") }
    missing = absentFiles(beside: photos)
  }

  /// What its form's `instance_name` calls it.
  package var name: String? {
    payload["meta"]?["instanceName"]?.string?.abridged(to: Name.lengths.upperBound)
  }

  /// Whether a phone filled it in, whoever has amended it since.
  package var isFromPhone: Bool { submission != nil || photos.contains(where: \.isSubmission) }

  /// When the report was filled in, and in which zone, as far as it says.
  package var timeOfFilling: LocalTime {
    let noted = filledAt ?? LocalTime(author.time, offsetMinutes: 0)
    // A form that notes no start or end tells the phone's zone only in its answers.
    guard isFromPhone, noted.offsetMinutes == 0, let offset = payload.firstZoneOffset else {
      return noted
    }
    // One that notes only the day has noon for its time, and that must stay on its day.
    let time = noted.instant.millisecondsSince1970
    let isNoon = time % 86_400_000 == 43_200_000
    return LocalTime(
      Timestamp(milliseconds: isNoon ? time - offset * 60_000 : time), offsetMinutes: offset)
  }

  package var isSignedByDepot: Bool { keyless != nil || author.deviceID == author.depotID }

  /// Reads a signed line. Fields that a later release may have added are passed over.
  package init(line: Bytes) throws {
    try Limit.operationBytes.check(line.count)
    let json = try JSONValue(parsing: line, envelope: 1)
    guard line.last == .lineFeed, try json.get("v") == 1 else {
      throw SatchelError.invalid(tr("It is not one whole line of operation format 1."))
    }
    id = try json.get("operationId")
    kind = try json.get("kind")
    author = try Author(
      depotID: json.get("depotId"), deviceID: json.get("deviceId"), account: json.get("account"),
      by: json.get("by"), sequence: json.get("sequence"), time: json.get("deviceTime"),
      appVersion: json.get("appVersion"))
    reportID = try json.get("reportId")
    if let baseID: OperationID = try json.optional("baseOperation") {
      base = try Base(
        id: baseID, hash: json.get("baseHash"), revision: json.optional("baseRevision"))
    }
    resolves = try json.get("resolves")
    assignmentID = try json.optional("assignmentId")
    assignmentHash = try json.optional("assignmentHash")
    formID = try json.get("formId")
    schemaVersion = try json.get("schemaVersion")
    formHash = try json.get("formHash")
    payload = .object(try json.get("payload"))
    photos = try json.get("photos")
    keyless = try json.optional("keyless")
    // It decides no verdict, so whatever else stands here is passed over.
    filledAt = json["filledAt"]?.string.flatMap(LocalTime.init)
    // Nor does one that cannot be read make the line malformed.
    submission = try? json.optional("submission")
    missing = (try? json.optional("missing")) ?? []
    entities = (json["entities"]?.array ?? []).prefix(Limit.entityChanges.maximum)
      .compactMap { try? EntityChange(json: $0) }.filter(\.isSound)
    reason = json["reason"]?.string
    salt = json["salt"]?.string
    // The parser has checked the depth, and a short line cannot be over in size.
    if line.count > Limit.payloadBytes.maximum / 6 { try Self.checkLimits(of: payload) }
    try Self.checkLimits(of: photos)
  }

  /// The bytes to sign. Once signed they are stored and carried, and never written again.
  package func line() throws -> Bytes {
    try Self.checkLimits(of: payload)
    try Self.checkLimits(of: photos)
    let fields = JSONValue.record([
      "v": 1, "operationId": id, "kind": kind, "depotId": author.depotID,
      "deviceId": author.deviceID, "account": author.account, "by": author.by,
      "sequence": author.sequence, "reportId": reportID, "baseOperation": base?.id,
      "baseHash": base?.hash, "baseRevision": base?.revision, "resolves": resolves,
      "assignmentId": assignmentID, "assignmentHash": assignmentHash, "formId": formID,
      "schemaVersion": schemaVersion, "formHash": formHash, "payload": payload, "photos": photos,
      "deviceTime": author.time, "appVersion": author.appVersion,
    ])
    let additions = JSONValue.sparse([
      "keyless": keyless, "filledAt": filledAt, "submission": submission, "reason": reason,
      "missing": missing.isEmpty ? nil : missing, "entities": entities.isEmpty ? nil : entities,
      "salt": salt,
    ])
    let line = fields.adding(additions).line
    try Limit.operationBytes.check(line.count)
    return line
  }

  package static func checkLimits(of payload: JSONValue) throws {
    try Limit.jsonDepth.check(payload.depth)
    guard payload.mostBytes > Limit.payloadBytes.maximum else { return }
    try Limit.payloadBytes.check(payload.compact.count)
  }

  package static func checkLimits(of photos: [Photo]) throws {
    try Limit.photosInReport.check(photos.count)
    for photo in photos { try Limit.photoBytes.check(photo.size) }
  }
}
