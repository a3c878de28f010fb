import SatchelCore
import SatchelPlatform

/// What the depot has just one of, and its database as a whole.
extension DepotReadTransaction {
  func depotID() throws -> PartyID { try reader.required("id") }
  func depotName() throws -> String { try reader.required("name") }
  func settings() throws -> Settings { try reader.required("settings") }
  /// Their position in the ledger.
  func settingsChanged() throws -> Int { try reader.value("settingsChanged") ?? 0 }
  func lastBackupTime() throws -> Timestamp? {
    try (reader.value("backup") as JSONValue?)?.get("time")
  }
  /// Its position in the ledger.
  func lastRevocation() throws -> Int? { try reader.value("lastRevocation") }
  func openQuestions() throws -> [RestoreQuestion] { try reader.value("openQuestions") ?? [] }
  func lastCheckTime() throws -> Timestamp? { try reader.value("lastCheck") }
  func forwardingURL() throws -> String? { try reader.value("forwardingUrl") }
  func backupPlaces() throws -> BackupPlaces { try reader.value("backupPlaces") ?? BackupPlaces() }

  func checkIntegrity(_ result: inout CheckResult) throws { try reader.checkIntegrity(&result) }
  func copyDatabase(to path: Path) throws { try reader.copy(to: path) }
}

extension DepotWriteTransaction {
  func save(depotID: PartyID, name: String) throws {
    try writer.set("id", to: depotID)
    try writer.set("name", to: name)
  }

  func save(_ settings: Settings) throws { try writer.set("settings", to: settings) }
  func save(settingsChanged position: Int) throws {
    try writer.set("settingsChanged", to: position)
  }
  func save(lastBackup time: Timestamp) throws {
    try writer.set("backup", to: JSONValue.record(["time": time]))
  }
  func save(lastCheck time: Timestamp) throws { try writer.set("lastCheck", to: time) }
  func save(forwardingURL url: String?) throws { try writer.set("forwardingUrl", to: url) }
  func save(lastRevocation position: Int) throws { try writer.set("lastRevocation", to: position) }
  func save(openQuestions: [RestoreQuestion]) throws {
    try writer.set("openQuestions", to: openQuestions)
  }
  func close(_ question: RestoreQuestion) throws {
    try save(openQuestions: openQuestions().filter { $0 != question })
  }
  func save(_ places: BackupPlaces) throws { try writer.set("backupPlaces", to: places) }

  /// Devices then keep their reports until the next backup.
  func stopCountingOnBackups() throws {
    var places = try backupPlaces()
    places.heldElsewhere = 0
    try save(places)
  }

  /// For operations that the depot signs.
  func nextSequence() throws -> Int { try writer.increment("sequence") }
}
