import SatchelCore
import SatchelCrypto

/// The depot's signed statement that a report is erased. Devices act on it, and bring it back to a
/// depot that has been restored. One for a row of the plan or of a list names a report that never was.
package struct ErasureNotice: Sendable, JSONConvertible {
  /// More are left out of the line, and are known by the operations that name them.
  private static let mostHashes = 5_000
  private static let mostSubmissions = 1_000

  package let depotID: PartyID
  package let reportID: ReportID
  package let account: String
  package let by: String
  package let reason: String
  package let time: Timestamp
  package let photos: [Digest]
  /// The hashes of the IDs by which phones know it.
  package let instances: [Digest]
  package let submissions: [ErasedSubmission]
  /// The ID of the row of the plan that it erases.
  package let assignmentID: String?
  /// The row of an entity list that it erases.
  package let entityID: EntityID?
  /// Those of the report's changes to entity lists, on which later reports may have built.
  package let entityKeys: [EntityChange.Key]

  package init(
    depotID: PartyID, reportID: ReportID, account: String, by: String, reason: String,
    time: Timestamp,
    photos: Set<Digest> = [], instances: Set<Digest> = [], submissions: [ErasedSubmission] = [],
    assignmentID: String? = nil, entityID: EntityID? = nil, entityKeys: Set<EntityChange.Key> = []
  ) {
    self.submissions = Array(submissions.prefix(Self.mostSubmissions))
    self.assignmentID = assignmentID
    self.entityID = entityID
    self.entityKeys = Array(entityKeys.sorted().prefix(Self.mostHashes))
    self.depotID = depotID
    self.reportID = reportID
    self.account = account
    self.by = by
    self.reason = reason
    self.time = time
    self.photos = Array(photos.sorted().prefix(Self.mostHashes))
    self.instances = Array(instances.sorted().prefix(Self.mostHashes))
  }

  package init(json: JSONValue) throws {
    try self.init(
      depotID: json.get("depotId"), reportID: json.get("reportId"), account: json.get("account"),
      by: json.get("by"), reason: json.get("reason"), time: json.get("time"),
      photos: Set(json.get("photos") as [Digest]),
      instances: Set(json.get("instances") as [Digest]),
      submissions: json.optional("submissions") ?? [], assignmentID: json.optional("assignmentId"),
      entityID: json.optional("entityId"),
      entityKeys: Set(json.optional("entityKeys") ?? [String]())
    )
  }

  /// Nil unless this depot signed it, with whichever of its keys.
  package init?(_ signed: SignedLine, from depot: DepotKeys) {
    guard depot.haveSigned(signed, as: .erasure),
      let notice = try? Self(json: JSONValue(parsing: signed.line)), notice.depotID == depot.id
    else { return nil }
    self = notice
  }

  package var json: JSONValue {
    .record([
      "v": 1, "depotId": depotID, "reportId": reportID, "account": account, "by": by,
      "reason": reason,
      "time": time, "photos": photos, "instances": instances,
    ]).adding(
      .sparse([
        "submissions": submissions.isEmpty ? nil : submissions, "assignmentId": assignmentID,
        "entityId": entityID, "entityKeys": entityKeys.isEmpty ? nil : entityKeys,
      ]))
  }

  package var isForRow: Bool { assignmentID != nil || entityID != nil }

  package var sentence: String {
    guard entityID == nil else {
      return tr("A row of a list was erased by \(by), \(time.readable): \(reason)")
    }
    return assignmentID.map {
      tr("The plan's row \($0) was erased by \(by), \(time.readable): \(reason)")
    }
      ?? tr("The report \(reportID.short) was erased by \(by), \(time.readable): \(reason)")
  }
}
