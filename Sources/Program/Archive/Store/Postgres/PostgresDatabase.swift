import SatchelCore
import SatchelPlatform

/// An archive's records in PostgreSQL: its tables in the schema `satchel`, and its views in `forms`.
final class PostgresDatabase: ArchiveDatabase {
  /// The advisory lock for changes to the schema: "Satchel" in ASCII.
  private static let schemaLock = 0x53_6174_6368_656c

  private let connection: PostgresConnection
  private let environment: Environment

  init(_ address: PostgresAddress, _ environment: Environment) throws {
    connection = try PostgresConnection(address)
    self.environment = environment
    // A receipt rests on each commit. And an importer whose machine has died must lose its locks.
    try connection.execute(
      """
      SET search_path = satchel; SET jit = off; SET temp_buffers = '32MB';
      SET default_transaction_isolation = 'read committed'; SET tcp_keepalives_idle = 60;
      SELECT set_config('synchronous_commit', 'on', false)
      WHERE current_setting('synchronous_commit') = 'off'
      """)
    guard try setting("server_encoding") == "UTF8" else {
      throw SatchelError.invalid(
        "The database is not in UTF-8, so it cannot hold every report.",
        hint: "Make one that is: createdb -E UTF8 -T template0 NAME")
    }
  }

  /// Runs the migrations that it has not had.
  func migrate() throws {
    let migrations = PostgresSchema.migrations
    guard try version() != migrations.count else { return }
    try changingSchema {
      // Another machine may have been quicker.
      let version = try version()
      guard version <= migrations.count else { throw SatchelError.tooNew("The archive's database") }
      if version == 0 { try connection.execute(PostgresSchema.opening) }
      for (number, migration) in zip(1..., migrations).dropFirst(version) {
        try connection.execute(migration.script)
        try connection.run("INSERT INTO migrations (number) VALUES (?1)", number)
      }
    }
  }

  func read<Value>(_ body: (any ArchiveSQL) throws -> Value) throws -> Value {
    try transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", body)
  }

  func write<Value>(_ body: (any ArchiveSQL) throws -> Value) throws -> Value {
    try transaction("BEGIN", body)
  }

  func holding<Value>(depot: PartyID, _ body: () throws -> Value) throws -> Value {
    // An ID is cut from a hash, so any part of it is as good as the whole.
    let key = Int(postgres: Bytes(depot.bytes.prefix(8)))
    while try connection.count("SELECT pg_try_advisory_lock(?1)::int::bigint AS count", key) == 0 {
      try environment.wait(.milliseconds(100), as: "Waiting for another importer")
    }
    // If this fails the session has gone, and its lock with it.
    defer { try? connection.run("SELECT pg_advisory_unlock(?1)", key) }
    return try body()
  }

  /// Until it has statistics of a table, PostgreSQL reads all of it for each page of reports. Only keys are
  /// sampled, so that no answer gets into them.
  func noteGrowth() {
    let keys = [
      "reports": "history, id, step", "files": "history, hash", "report_files": "depot, report",
      "readings": "depot, report", "operations": "depot, report, hash",
    ]
    for (table, columns) in keys {
      let doubled = try? connection.count(
        """
        SELECT count(*) AS count FROM pg_class WHERE oid = '\(table)'::regclass AND pg_has_role(relowner, 'USAGE')
          AND pg_relation_size(oid) > 2 * 8192 * (relpages::bigint + 10)
        """)
      if doubled == 1 { try? connection.execute("ANALYZE (SKIP_LOCKED) \(table) (\(columns))") }
    }
  }

  /// Deleting a row leaves its bytes in the table's file, so the tables with content are written anew.
  func scrub() throws {
    try waitForOlderReaders()
    let tables = "operations, notes, assignments, readings, entity_records, entities"
    try connection.execute("SET lock_timeout = '10s'")
    defer { try? connection.execute("RESET lock_timeout") }
    try connection.execute("VACUUM (FULL, ANALYZE) \(tables)")
    try waitForOlderReaders()
    try connection.execute("VACUUM FULL pg_catalog.pg_statistic")
  }

  var outOfReach: String { "PostgreSQL's write-ahead log, its standbys, and your backups" }

  /// A rewrite keeps every row that a running query could still see.
  private func waitForOlderReaders() throws {
    let now = try connection.count("SELECT txid_current() % 4294967296 AS count")
    for _ in 0..<100 {
      let older = try connection.count(
        """
        SELECT count(*) FROM (
          SELECT unnest(ARRAY[backend_xmin, backend_xid]) AS horizon FROM pg_stat_activity
          WHERE pid <> pg_backend_pid() AND coalesce(datname = current_database(), true)
          UNION ALL SELECT xmin FROM pg_replication_slots
          UNION ALL SELECT transaction FROM pg_prepared_xacts) AS readers
        WHERE age(horizon) > age(?1::bigint::text::xid)
        """, now)
      if older == 0 { return }
      try environment.wait(.milliseconds(100), as: "Waiting for other queries to end")
    }
    throw SatchelError(
      .serverFailed, "A query or a standby from before the erasure is still at work.",
      hint: "Let it end.")
  }

  var views: FormViews? { FormViews(connection: connection, changingSchema: changingSchema) }

  /// The server keeps its own files whole, and the check reads every row.
  func checkIntegrity(_ result: inout CheckResult) {}

  func warnings() throws -> [Warning] {
    guard try setting("fsync") == "off" else { return [] }
    let problem = "PostgreSQL has fsync off, so a power cut can take what a receipt has confirmed."
    return [Warning(.unsafeDisk, problem, remedy: .advice("Turn it on in postgresql.conf."))]
  }

  private func setting(_ name: String) throws -> String? {
    try connection.all("SELECT current_setting(?1) AS value", name) {
      try $0.get("value") as String
    }.first
  }

  private func version() throws -> Int {
    let isThere = try connection.count(
      "SELECT count(*) FROM pg_tables WHERE schemaname = 'satchel' AND tablename = 'migrations'")
    return isThere == 0 ? 0 : try connection.count("SELECT count(*) FROM migrations")
  }

  private func changingSchema(_ body: () throws -> Void) throws {
    try write { sql in
      try sql.run("SELECT pg_advisory_xact_lock(?1)", Self.schemaLock)
      try body()
    }
  }

  private func transaction<Value>(_ opening: String, _ body: (any ArchiveSQL) throws -> Value)
    throws
    -> Value
  {
    try connection.execute(opening)
    do {
      let value = try body(connection)
      try connection.execute("COMMIT")
      return value
    } catch {
      try? connection.execute("ROLLBACK")
      throw error
    }
  }
}
