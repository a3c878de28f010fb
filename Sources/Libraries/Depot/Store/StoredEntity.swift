/// A row of an entity list, with what the depot keeps beside it.
struct StoredEntity: Equatable {
  let number: Int
  let id: EntityID
  let list: String
  /// Nil if it has not been made yet, or is void or erased.
  var row: EntityRow?
  /// The position in the ledger of the change that made it.
  var place: Int?
  /// The `__version` that forms are shown. Unlike the row's own, it never falls.
  var served = 0
  var isDeleted = false
  var isErased = false
  /// As `EntityHistory.isPlain` last said.
  var isPlain = true
  var conflictCount = 0
  /// How many changes wait for their base.
  var lateCount = 0
  /// Both are nil if the office made it.
  var account: String?
  var report: ReportID?
}
