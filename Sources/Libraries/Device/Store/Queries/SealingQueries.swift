import SatchelCore
import SatchelStorage

extension DeviceReadTransaction {
  /// Whether the store was open once, and has had its records sealed since.
  func wasSealedLater() throws -> Bool { try reader.value("sealedLater") ?? false }
}

extension DeviceWriteTransaction {
  /// Seals every column that a locked device keeps sealed, unless they are already.
  func sealRecordsIfOpen() throws {
    let profile: Bytes? = try reader.first("SELECT sealed FROM profile") { try $0.get("sealed") }
    guard let profile, (try? JSONValue(parsing: profile)) != nil else { return }
    let columns: [(table: String, name: String)] = try reader.all(
      """
      SELECT tables.name AS owner, columns.name AS name
      FROM sqlite_master tables, pragma_table_info(tables.name) columns
      WHERE tables.type = 'table' AND columns.name LIKE 'sealed%'
      """
    ) { try ($0.get("owner"), $0.get("name")) }
    for column in columns { try seal(column.name, of: column.table) }
    try writer.set("sealedLater", to: true)
  }

  private func seal(_ column: String, of table: String) throws {
    let rows: [Int] = try reader.all(
      "SELECT rowid AS row FROM \(table) WHERE \(column) IS NOT NULL"
    ) {
      try $0.get("row")
    }
    for row in rows {
      let plain: Bytes? = try reader.first(
        "SELECT \(column) AS plain FROM \(table) WHERE rowid = ?", row
      ) {
        try $0.get("plain")
      }
      try writer.run(
        "UPDATE \(table) SET \(column) = ? WHERE rowid = ?", plain.map(sealer.seal), row)
    }
  }
}
