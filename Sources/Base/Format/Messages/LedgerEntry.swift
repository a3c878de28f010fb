import SatchelCore
import SatchelCrypto

/// One change to a depot's state, as its ledger has it: IDs and hashes, never content.
/// Formats/README.md lists the fields of each kind.
package enum LedgerEntry: Sendable {
  /// A verdict on an operation, from the rules or from a person's decision.
  package struct Ruling: Sendable {
    package let operationID: OperationID
    package let operationHash: Digest
    package let reportID: ReportID
    /// The ledger has no faults, since they quote answers.
    package let verdict: Verdict
    /// The open proposals that the operation closes (C4).
    package let closes: [OperationID]
    /// The hash of the decision's line, if a person decided.
    package let decisionHash: Digest?
    /// Whether this revision only repeats another report's submission (P4).
    package var isDuplicate = false
  }

  case depot(signingKey: PublicKey)
  case keys(KeyChange)
  case settings(hash: Digest)
  case account(name: String, role: Role, isRevoked: Bool)
  case form(PublishedForm)
  /// All that hold for a form from now on.
  case renames(form: String, [QuestionRename])
  case assignment(hash: Digest, isCancelled: Bool)
  /// An entity list as it is from now on, without its rows.
  case entityList(EntityList)
  /// The office has loaded, corrected or settled a row. The hash is that of its record.
  case entity(hash: Digest)
  case invite(account: String, tokenHash: Digest, isCancelled: Bool)
  case token(account: String, tokenHash: Digest, isRevoked: Bool)
  case enrolment(PartyID, account: String, signingKey: PublicKey)
  case revocation(PartyID)
  /// A bundle from an unknown device was kept, or has been removed.
  case waiting(PartyID, fileHash: Digest, isRemoved: Bool)
  case bundle(PartyID, bundleID: Digest, exportNumber: Int)
  case photoHeld(Digest, account: String)
  case photoLost(Digest)
  case upload(ReportID, photo: Digest, uploadHash: Digest)
  case ruling(Ruling)
  /// `reviewHash` is that of the review's line, which has who and why.
  case review(ReportID, revision: Int, state: ReviewState, reviewHash: Digest)
  /// `noticeHash` is that of the signed notice, which has who and why.
  case erasure(ReportID, noticeHash: Digest)
  /// The hashes of the versions of a row of the plan or of an entity list, which are gone for good.
  case rowErasure(versions: [Digest])
  /// `start` is the length of the ledger from which the receipt brings news.
  case receipt(PartyID, start: Int)
  case backup(Checkpoint)
  case restore(Checkpoint)
  /// A head office has given back what a lost ledger named, up to this state of that ledger.
  case refill(Checkpoint)

  /// The report in whose history it stands. A line that was refused for its ID is in none (V3).
  package var report: ReportID? {
    switch self {
    case .ruling(let ruling): ruling.verdict.code == .operationIDReused ? nil : ruling.reportID
    case .upload(let id, _, _), .review(let id, _, _, _), .erasure(let id, _): id
    default: nil
    }
  }

  package init?(line: Bytes) throws { try self.init(json: JSONValue(parsing: line)) }

  /// Reads the kinds that are ever looked at again. Nil for any other, since a later release may
  /// add kinds.
  package init?(json: JSONValue) throws {
    switch try json.get("kind") as String {
    case "enrolment":
      self = try .enrolment(
        json.get("deviceId"), account: json.get("account"), signingKey: json.get("signingKey"))
    case "verdict", "decision":
      self = try .ruling(Ruling(json: json))
    case "review":
      self = try .review(
        json.get("reportId"), revision: json.get("revision"), state: json.get("state"),
        reviewHash: json.get("reviewHash"))
    case "upload":
      self = try .upload(
        json.get("reportId"), photo: json.get("sha256"), uploadHash: json.get("uploadHash"))
    case "erasure": self = try .erasure(json.get("reportId"), noticeHash: json.get("noticeHash"))
    case "renames": self = try .renames(form: json.get("formId"), json.get("renames"))
    case "entity-list": self = try .entityList(EntityList(json: json))
    case "entity": self = try .entity(hash: json.get("hash"))
    case "row-erasure": self = try .rowErasure(versions: json.get("versions"))
    case "revocation": self = try .revocation(json.get("deviceId"))
    case "restore": self = try .restore(Checkpoint(json: json))
    default: return nil
    }
  }

  /// - Parameters:
  ///   - salt: Random.
  ///   - time: The depot's, already as JSON, since a transaction's entries share it.
  ///   - previous: The position of the entry before it on its report.
  package func line(salt: String, time: JSONValue, previous: Int?) -> Bytes {
    let (kind, fields) = kindAndFields
    let opening: [JSONObject.Member] = [
      ("v", 1.json), ("kind", .string(kind)), ("salt", .string(salt)), ("time", time),
    ]
    let members = JSONValue.sparse(fields).object?.members ?? []
    let link: [JSONObject.Member] = previous.map { [("previous", $0.json)] } ?? []
    return JSONValue.object(JSONObject(unique: opening + members + link)).line
  }

  private var kindAndFields: (kind: String, fields: JSONValue.Fields) {
    /// Some flags are written only when they are set.
    func ifSet(_ flag: Bool) -> Bool? { flag ? true : nil }
    switch self {
    case .depot(let key):
      return ("depot", ["depotId": key.partyID, "signingKey": key])
    case .keys(let change):
      return ("keys", change.fields)
    case .settings(let hash):
      return ("settings", ["hash": hash])
    case .account(let name, let role, let isRevoked):
      return ("account", ["account": name, "role": role, "revoked": isRevoked])
    case .form(let entry):
      let form = entry.form
      return (
        "form",
        [
          "formId": form.id, "version": form.version, "hash": form.hash, "retired": entry.isRetired,
          "xformHash": entry.source?.xform.sha256,
        ]
      )
    case .renames(let form, let renames):
      return ("renames", ["formId": form, "renames": renames])
    case .assignment(let hash, let isCancelled):
      return ("assignment", ["hash": hash, "cancelled": isCancelled])
    case .entityList(let list):
      return (
        "entity-list", ["list": list.name, "properties": list.properties, "shared": list.isShared]
      )
    case .entity(let hash):
      return ("entity", ["hash": hash])
    case .invite(let account, let hash, let isCancelled):
      return ("invite", ["account": account, "tokenHash": hash, "cancelled": ifSet(isCancelled)])
    case .token(let account, let hash, let isRevoked):
      return ("token", ["account": account, "tokenHash": hash, "revoked": ifSet(isRevoked)])
    case .enrolment(let device, let account, let key):
      return ("enrolment", ["deviceId": device, "account": account, "signingKey": key])
    case .revocation(let device):
      return ("revocation", ["deviceId": device])
    case .waiting(let device, let hash, let isRemoved):
      return ("waiting", ["deviceId": device, "fileHash": hash, "removed": ifSet(isRemoved)])
    case .bundle(let device, let id, let number):
      return ("bundle", ["deviceId": device, "bundleId": id, "exportNumber": number])
    case .photoHeld(let hash, let account):
      return ("photo", ["account": account, "sha256": hash, "held": true])
    case .photoLost(let hash):
      return ("photo", ["sha256": hash, "held": false])
    case .upload(let report, let photo, let hash):
      return ("upload", ["reportId": report, "sha256": photo, "uploadHash": hash])
    case .ruling(let ruling):
      return (ruling.decisionHash == nil ? "verdict" : "decision", ruling.fields)
    case .review(let report, let revision, let state, let hash):
      return (
        "review", ["reportId": report, "revision": revision, "state": state, "reviewHash": hash]
      )
    case .erasure(let report, let hash):
      return ("erasure", ["reportId": report, "noticeHash": hash])
    case .rowErasure(let versions):
      return ("row-erasure", ["versions": versions])
    case .refill(let state):
      return ("refill", ["length": state.length, "root": state.root])
    case .receipt(let device, let start):
      return ("receipt", ["deviceId": device, "start": start])
    case .backup(let state):
      return ("backup", ["length": state.length, "root": state.root])
    case .restore(let state):
      return ("restore", ["length": state.length, "root": state.root])
    }
  }
}

extension LedgerEntry.Ruling {
  package init(
    _ verdict: Verdict, on operation: ReportOperation, hash: Digest,
    closing closes: [OperationID] = [], decisionHash: Digest? = nil, isDuplicate: Bool = false
  ) {
    self.init(
      operationID: operation.id, operationHash: hash, reportID: operation.reportID,
      verdict: verdict.withoutFaults,
      closes: closes, decisionHash: decisionHash, isDuplicate: isDuplicate)
  }

  fileprivate init(json: JSONValue) throws {
    try self.init(
      operationID: json.get("operationId"), operationHash: json.get("operationHash"),
      reportID: json.get("reportId"),
      verdict: Verdict(json: json), closes: json.optional("closes") ?? [],
      decisionHash: json.optional("decisionHash"), isDuplicate: json["duplicate"] == true)
  }

  fileprivate var fields: JSONValue.Fields {
    [
      "operationId": operationID, "operationHash": operationHash, "reportId": reportID,
      "status": verdict.status, "code": verdict.code, "revision": verdict.revision,
      "closes": closes.isEmpty ? nil : closes, "decisionHash": decisionHash,
      "duplicate": isDuplicate ? true : nil,
    ]
  }
}
