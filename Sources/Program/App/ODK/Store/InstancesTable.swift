import SatchelCore
import SatchelPlatform
import SatchelStorage

/// What Collect's `instances.db` says of each filled-in form. Only it tells a draft from a finalized one.
struct InstancesTable {
  static let fileName = "instances.db"
  /// SQLite keeps its latest changes beside its file, under these endings.
  static let endings = ["", "-wal", "-journal"]
  private static let finalized: Set = ["complete", "submissionFailed", "submitted"]

  /// By the name of the instance's folder. Those that were deleted on the phone are left out.
  private(set) var isFinalized: [String: Bool] = [:]

  init(reading copy: Path) throws {
    try ForeignDatabase.read(copy, isCopy: true) { sql in
      // A view could run for ever.
      guard
        try sql.exists(
          "SELECT 1 FROM sqlite_schema WHERE name = 'instances' AND type = 'table' AND rootpage > 0"
        )
      else { throw SatchelError.invalid(tr("It has no table of instances.")) }
      let knowsDeletion = try sql.exists(
        "SELECT 1 FROM pragma_table_info('instances') WHERE name = 'deletedDate'")
      try sql.forEach(
        """
        SELECT CAST(instanceFilePath AS TEXT) AS path, CAST(status AS TEXT) AS state FROM instances
        WHERE \(knowsDeletion ? "deletedDate IS NULL" : "1") LIMIT ?
        """, Limit.phoneEntries.maximum
      ) { row in
        let folder = Path(try row.optional("path") ?? "").folder.name
        isFinalized[folder] = Self.finalized.contains(try row.optional("state") ?? "")
      }
    }
  }
}
