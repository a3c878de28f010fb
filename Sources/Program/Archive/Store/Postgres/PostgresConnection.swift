internal import CPQ
import SatchelCore
import SatchelPlatform

/// One session with PostgreSQL, through libpq. Values travel apart from the SQL, in binary.
final class PostgresConnection {
  private struct ResultRow: ArchiveRow {
    let result: OpaquePointer
    let index: Int32

    func optional<Value: ArchiveValue>(_ column: String) throws -> Value? {
      let field = PQfnumber(result, column)
      precondition(field >= 0, "There is no column \(column)")
      guard PQgetisnull(result, index, field) == 0 else { return nil }
      let cell = UnsafeRawBufferPointer(
        start: PQgetvalue(result, index, field), count: Int(PQgetlength(result, index, field)))
      guard let value = Value(postgres: Bytes(cell)) else {
        throw SatchelError.storeDamaged("a value in the column \(column) cannot be read.")
      }
      return value
    }
  }

  private static let binary: Int32 = 1
  /// The format's signature, with no flags and no extension.
  private static let copyOpening =
    Bytes("PGCOPY\n") + [0xff, 13, 10, 0] + Bytes(repeating: 0, count: 8)

  private let handle: OpaquePointer?

  init(_ address: PostgresAddress) throws {
    // What the URL says comes last, and wins.
    let settings = [
      ("connect_timeout", Variables.text("PGCONNECT_TIMEOUT") ?? "20"),
      ("keepalives_idle", "60"), ("fallback_application_name", "satchel"),
      ("sslmode", Variables.text("PGSSLMODE") ?? (address.isLocal ? "prefer" : "verify-full")),
      ("dbname", address.description), ("client_encoding", "UTF8"),
    ]
    handle = Self.withPointers(to: settings.map { Bytes($0.0) }) { keywords in
      Self.withPointers(to: settings.map { Bytes($0.1) }) { values in
        PQconnectdbParams(keywords + [nil], values + [nil], 1)
      }
    }
    guard PQstatus(handle) == CONNECTION_OK else { throw failure(nil) }
    // The libraries never print.
    PQsetNoticeProcessor(handle, { _, _ in }, nil)
  }

  deinit { PQfinish(handle) }

  /// Runs statements that take no arguments.
  func execute(_ script: String) throws { PQclear(try checked(PQexec(handle, script))) }

  /// Text as an SQL literal.
  func literal(_ text: String) throws -> String { try escaped(text, by: PQescapeLiteral) }

  func identifier(_ name: String) throws -> String { try escaped(name, by: PQescapeIdentifier) }

  private func escaped(
    _ text: String,
    by escape: (OpaquePointer?, UnsafePointer<CChar>?, Int) -> UnsafeMutablePointer<CChar>?
  ) throws -> String {
    let text = text.withoutNul
    guard let quoted = escape(handle, text, text.utf8.count) else { throw failure(nil) }
    defer { PQfreemem(quoted) }
    return String(cString: quoted)
  }

  private func copy(_ rows: [Values], into table: String, columns: String) throws {
    try execute("COPY \(table) (\(columns)) FROM STDIN (FORMAT binary)")
    var data = Self.copyOpening
    func append(_ number: some FixedWidthInteger) {
      withUnsafeBytes(of: number.bigEndian) { data += $0 }
    }
    func send() throws {
      let status = data.withUnsafeBytes {
        PQputCopyData(handle, $0.assumingMemoryBound(to: CChar.self).baseAddress, Int32($0.count))
      }
      guard status == 1 else { throw failure(nil) }
      data.removeAll(keepingCapacity: true)
    }
    let none = -1
    for row in rows {
      append(Int16(row.count))
      for value in row {
        let bytes = value?.postgres
        append(Int32(bytes?.count ?? none))
        data += bytes ?? []
      }
      if data.count >= 1 << 16 { try send() }
    }
    append(Int16(none))
    try send()
    guard PQputCopyEnd(handle, nil) == 1 else { throw failure(nil) }
    defer { while let rest = PQgetResult(handle) { PQclear(rest) } }
    PQclear(try checked(PQgetResult(handle)))
  }

  private func checked(_ result: OpaquePointer?) throws -> OpaquePointer {
    let status = PQresultStatus(result)
    guard let result, [PGRES_COMMAND_OK, PGRES_TUPLES_OK, PGRES_COPY_IN].contains(status) else {
      defer { PQclear(result) }
      throw failure(result)
    }
    return result
  }

  /// Only the main message is used, since the details can quote a row.
  private func failure(_ result: OpaquePointer?) -> SatchelError {
    func field(_ code: Unicode.Scalar) -> String? {
      PQresultErrorField(result, Int32(code.value)).map { String(cString: $0) }
    }
    let message = field("M") ?? String(cString: PQerrorMessage(handle))
    let detail = message.split(separator: "\n").first?.trimmed.abridged(to: 400) ?? ""
    // These classes are faults of the data, and refuse only the file that brought it.
    if ["22", "54"].contains(field("C")?.prefix(2)) {
      return SatchelError(
        .limitExceeded, "PostgreSQL cannot hold something in it: \(detail).",
        hint: "Report this to Satchel's makers. The depot keeps it all meanwhile.")
    }
    return SatchelError(
      .serverFailed, "The database failed: \(detail)",
      hint:
        "Check that PostgreSQL is running and lets this user in (~/.pgpass or $PGPASSWORD), and on another machine that ~/.postgresql/root.crt vouches for it, then do the same again. Nothing is lost."
    )
  }

  /// Each value is followed by a zero, so that it is a C string too.
  private static func withPointers<Value>(
    to values: [Bytes?], _ body: ([UnsafePointer<CChar>?]) -> Value
  ) -> Value {
    let joined = values.flatMap { value -> Bytes in (value ?? []) + [0] }
    return joined.withUnsafeBytes { all in
      var next = all.assumingMemoryBound(to: CChar.self).baseAddress
      return body(
        values.map { value in
          defer { next = next?.advanced(by: (value?.count ?? 0) + 1) }
          return value == nil ? nil : next
        })
    }
  }
}

extension PostgresConnection: ArchiveSQL {
  func all<Value>(_ sql: String, arguments: Values, as read: (any ArchiveRow) throws -> Value)
    throws -> [Value]
  {
    let values = arguments.map { $0?.postgres }
    let types = arguments.map { $0.map { type(of: $0).postgresType.rawValue } ?? 0 }
    let lengths = values.map { Int32($0?.count ?? 0) }
    let result = try checked(
      Self.withPointers(to: values) { pointers in
        PQexecParams(
          handle, sql.replacing("?", with: "$"), Int32(values.count), types, pointers, lengths,
          values.map { _ in Self.binary }, Self.binary)
      })
    defer { PQclear(result) }
    return try (0..<PQntuples(result)).map { try read(ResultRow(result: result, index: $0)) }
  }

  func insert(_ rows: [Values], into table: String, columns: String, onConflict: String?) throws {
    guard !rows.isEmpty else { return }
    guard let onConflict else { return try copy(rows, into: table, columns: columns) }
    // COPY cannot meet a conflict, so such rows pass through a temporary table.
    let staged = "staged_\(table)"
    try execute("CREATE TEMP TABLE IF NOT EXISTS \(staged) (LIKE \(table))")
    try copy(rows, into: staged, columns: columns)
    try execute(
      """
      INSERT INTO \(table) (\(columns)) SELECT \(columns) FROM \(staged) ON CONFLICT \(onConflict);
      TRUNCATE \(staged)
      """)
  }
}
