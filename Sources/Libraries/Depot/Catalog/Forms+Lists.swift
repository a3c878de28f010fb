extension Forms {
  /// The names of the entity lists, for which a form needs no file.
  package func listNames() throws -> [String] {
    try store.read { try $0.entityLists().map(\.name) }
  }

  /// Enters the lists that a form changes, and says who gets the rows of those that it has to do with.
  func declareLists(of entry: PublishedForm, _ db: DepotWriteTransaction) throws -> [Warning] {
    let keeper = EntityKeeper(db: db)
    let declared = db.logic(of: entry).entityLists
    for wanted in declared {
      try keeper.record(Self.list(for: wanted, among: db.entityLists()), Ledger(db, environment))
    }
    let names = declared.map(\.name) + (entry.source?.listsRead ?? [])
    let lists = try db.entityLists().filter { names.contains($0.name) }
    if !lists.isEmpty { try db.assignedEntityNames(on: entry.formID).forEach(keeper.touchRows) }
    return lists.map(\.audience)
  }

  /// Collect keeps lists in SQLite, which takes two names that differ only in case for one.
  private static func list(for wanted: EntityList, among lists: [EntityList]) throws -> EntityList {
    func clash(_ name: String, with other: String) -> SatchelError {
      SatchelError(
        .formInvalid, tr("It has \(name), and the depot's lists have \(other). Nothing was added."),
        hint: tr("Spell it the same way, or choose another name."))
    }
    let known = lists.first { $0.name.folded == wanted.name.folded }
    var list = try known ?? EntityList(new: wanted.name, beside: lists)
    guard list.name == wanted.name else { throw clash(wanted.name, with: list.name) }
    for property in wanted.properties {
      let present = list.property(matching: property)
      if let present, present != property { throw clash(property, with: present) }
      if present == nil { try Limit.entityProperties.check(list.properties.count + 1) }
      list.add([property])
    }
    return list
  }
}

extension EntityList {
  /// Who gets its rows (L7).
  package var audience: Warning {
    guard !isShared else {
      return Warning(
        .listAudience, tr("The list \(name) is shared: every account gets all its rows."))
    }
    return Warning(
      .listAudience,
      tr(
        "A row of the list \(name) goes only to the account that made it, and to those whose assignments name it in a column entity."
      ),
      remedy: .shareList(name))
  }
}
