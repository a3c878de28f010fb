import SatchelCore
import SatchelPlatform

extension Depot {
  /// Returns the entity lists. A form with a sheet `entities` makes one, and so does `saveEntities`.
  public func entityLists() async throws -> [EntityList] {
    try await engines.run { try $0.entities.lists().map(\.list) }
  }

  /// Returns one page of a list. A row that is made or erased meanwhile shifts no page.
  ///
  /// - Parameters:
  ///   - list: The list's name.
  ///   - last: The end of the page before, or nil for the first.
  ///   - limit: The most to return.
  /// - Throws: `notFound` if there is no such list.
  public func entities(in list: String, after last: Entity?, limit: Int) async throws -> [Entity] {
    try await engines.run { try $0.entities.page(of: list, after: last, limit: limit) }
  }

  /// Adds rows to a list and changes those with the same names: all of them or none. It makes the
  /// list if that is new, and returns what the person should know.
  ///
  /// - Parameters:
  ///   - rows: Each has the same keys: `label`, its properties, and optionally `name`. Empty text
  ///     clears a property.
  ///   - list: The list's name.
  ///   - person: Who loads them.
  ///   - progress: Is told how far it has come.
  /// - Throws: `inputInvalid`, with faults that name each as a row, counted from 1.
  @discardableResult
  public func saveEntities(
    _ rows: [[String: String]], in list: String, by person: String, progress: ProgressHandler? = nil
  ) async throws -> [Warning] {
    try await engines.run(progress) {
      try $0.entities.load(Rows(entities: rows), into: list, by: person, isConfirmed: true).warnings
    }
  }

  /// Changes some properties of a row, or its label.
  ///
  /// - Parameters:
  ///   - entity: As the person was shown it.
  ///   - values: The new text of each. Empty text clears a property.
  ///   - person: Who changes them.
  ///   - reason: Why, for the row's history.
  /// - Throws: `wrongState` if the row has changed since.
  public func correct(
    _ entity: Entity, to values: [String: String], by person: String, reason: String
  ) async throws {
    _ = try await engines.run {
      try $0.entities.correct(
        entity.id, in: entity.list, to: values.sorted(on: \.key).map { ($0, $1) },
        shownState: entity.row.state, by: person, reason: reason)
    }
  }

  /// Gives every account all the rows of a list, or takes that back. By default a row goes only to
  /// the account that made it, and to those whose assignments name it.
  public func shareEntityList(_ list: String, withAll isShared: Bool) async throws {
    _ = try await engines.run { try $0.entities.share(list, withAll: isShared) }
  }

  /// Returns the changes to lists that wait for a person's decision.
  public func entityConflicts() async throws -> [EntityConflict] {
    try await engines.run {
      try $0.entities.disputed().rows.flatMap { detail in
        detail.history.disputes.filter(\.isConflict).map { EntityConflict($0, in: detail) }
      }
    }
  }

  /// Takes a change that waits into its row, or leaves the row as it is.
  ///
  /// - Throws: `wrongState` if the row has changed since the conflict was read.
  public func settle(
    _ conflict: EntityConflict, accepting isAccepted: Bool, by person: String, reason: String
  ) async throws {
    try await engines.run {
      try $0.entities.settle(
        conflict.disputeID, on: conflict.entity, in: conflict.list, accepting: isAccepted,
        by: person, reason: reason)
    }
  }
}

extension Rows<EntityInput> {
  /// A key that one row lacks could mean "clear it" or "leave it", so that is a fault.
  fileprivate init(entities: [[String: String]]) {
    self.init()
    let columns = Set(entities.flatMap(\.keys)).subtracting(["name"]).sorted()
    for (number, values) in zip(1..., entities) {
      for column in columns {
        if values[column] == nil {
          fault(row: number, column: column, tr("Other rows have it, and this one does not."))
        }
        if column != EntityChange.label, !EntityList.isProperty(column) {
          fault(
            row: number, column: column,
            tr("Begin with a letter, and use only letters, digits, - and _."))
        }
      }
      append(
        EntityInput(name: values["name"] ?? "", cells: columns.map { ($0, values[$0] ?? "") }),
        row: number)
    }
  }
}
