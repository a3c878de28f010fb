import SatchelCore
import SatchelFormat

extension DeviceWriteTransaction {
  /// The settings, forms, assignments and entities, which invites and receipts both carry.
  func applyWork(from container: ContainerReader, to syncState: inout SyncState) throws {
    try container.forEachRecord(in: .settings) { syncState.settings = $0 }
    try container.forEachRecord(in: .xformFiles) { (record: FilePartRecord) in try save(record) }
    for section in [Section.forms, .xforms] {
      try container.forEachRecord(in: section) { (entry: PublishedForm) in try save(entry) }
    }
    for section in [Section.assignments, .xformAssignments] {
      try container.forEachLine(in: section) {
        try saveAssignment(Assignment(json: JSONValue(parsing: $0)).id, line: $0)
      }
    }
    try container.forEachRecord(in: .removals) { (removal: RemovalRecord) in
      try removeAssignment(removal.id)
    }
    try container.forEachRecord(in: .done) { (record: DoneRecord) in try save(record) }
    try container.forEachRecord(in: .entityLists) { (record: EntityListRecord) in try save(record) }
    try container.forEachRecord(in: .entities) { (record: EntityRecord) in try save(record) }
  }
}
