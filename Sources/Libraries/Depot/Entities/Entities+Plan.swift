extension Entities {
  /// A round of visits to the rows of a list.
  package struct Round: Sendable {
    /// It leads the ID of each assignment.
    package let name: String
    package let formID: String
    /// Nil to give each row to whoever had it last, or else to whoever made it.
    package var account: String?
    package var due: CalendarDay?
    /// Only the rows that have all these words.
    package var words = ""

    package init(named name: String, on formID: String) {
      self.name = name
      self.formID = formID
    }
  }

  /// One assignment for each row, as if a plan had been read that has them. An ID outlasts an erasure,
  /// so it has a hash in place of the row's name.
  package func plan(_ round: Round, from typed: String) throws -> Rows<Assignment> {
    let lead = try Name.checked(round.name, of: tr("A round")).replacing(" ", with: "-")
    return try store.read { db in
      let list = try db.entityLists().named(typed)
      let form = try db.catalog().id(matching: round.formID)
      let chosen = try round.account.map { try AccountBook(db).existing($0).name }
      let reader = EntityReader(db)
      let entities = try db.entities(in: list.name, searchedFor: round.words)
      let assignments = try entities.compactMap(db.entity(number:)).compactMap {
        entity -> Assignment? in
        guard let row = entity.row else { return nil }
        let listed = row["account"].isEmpty ? nil : row["account"]
        let last = try reader.assignments(naming: row.name, in: list.name).last?.account
        guard let account = chosen ?? last ?? entity.account ?? listed else {
          throw SatchelError.invalid(
            tr("Nobody has had the row \(row.label.abridged(to: 100)) yet. Nothing was changed."),
            hint: tr("Say whom to give the rows to, or give the list a column account."))
        }
        var assignment = Assignment(
          id: "\(lead)-\(entity.id.description.suffix(12))", account: account, formID: form,
          title: row.label,
          due: round.due,
          details: Self.details(of: row))
        assignment.tableColumns = round.due == nil ? ["title"] : ["title", "due"]
        return assignment
      }
      return Rows(assignments)
    }
  }

  /// ODK keeps a row's position in its property `geometry`, with the latitude first.
  private static func details(of row: EntityRow) -> JSONObject {
    var details = JSONObject(unique: [(EntityList.planColumn, row.name.json)])
    let point = row["geometry"].split(separator: " ").prefix(2)
    if point.count == 2, point.allSatisfy({ Double($0) != nil }) {
      for (column, number) in zip(["lat", "lon"], point) {
        details[column] = .string(String(number))
      }
    }
    return details
  }
}
