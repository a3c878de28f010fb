import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelTables

extension DepotEngine {
  /// Loads a table as a person saved it into an entity list (L8).
  package func load(
    _ saved: Bytes, _ options: ReadingOptions, intoList name: String, by person: String,
    reason: String?,
    isDryRun: Bool, isConfirmed: Bool
  ) throws -> (load: EntityLoad, assumptions: [String]) {
    let table = try Table.entities(saved: saved, options)
    var load = try entities.load(
      table.rows, into: name, by: person, reason: reason, isDryRun: isDryRun,
      isConfirmed: isConfirmed)
    load.warnings = table.warnings + load.warnings + (load.isNewList ? [load.list.audience] : [])
    return (load, table.assumptions)
  }

  /// Returns how many rows it has written.
  package func export(_ list: EntityList, to path: Path, mayReplace: Bool = false) throws -> Int {
    let sheet = try EntitySheet(of: list, forFileNamed: path)
    var count = 0
    try WrittenTables(inStore: folder, environment.files).write(
      path, mayReplace: mayReplace, environment
    ) { sink in
      count = try sheet.write(
        { visit in try entities.forEachRow(in: list) { try visit($0, nil) } }, to: sink,
        scratch: scratch)
    }
    return count
  }
}
