import SatchelCore

extension Table {
  /// Reads an assignment file. Further columns go into the details, as text.
  package static func assignments(saved bytes: Bytes, _ options: ReadingOptions = ReadingOptions())
    throws -> (
      rows: Rows<Assignment>, assumptions: [String], warnings: [Warning]
    )
  {
    var table = try Table(saved: bytes, required: ["id", "account", "form"], options)
    var result: Rows<Assignment> = table.checkedRows()
    let known = ["id", "account", "form", "title", "due"]
    let columns = known.map(table.column)
    let days = table.days(in: "due", order: options.dateOrder, faults: &result)
    let headings = Set(table.headings.map(\.name))
    let numbers = table.twofoldNumbers(decimalMark: options.decimalMark)
    for (index, row) in table.rows.enumerated() {
      var details = JSONObject()
      for (column, name) in table.headings where !known.contains(name) {
        details[name] = .string(row[column])
      }
      let title = row[columns[3]]
      var assignment = Assignment(
        id: row[columns[0]], account: row[columns[1]], formID: row[columns[2]],
        title: title.isEmpty ? nil : title, due: days[index], details: details)
      assignment.twofoldNumbers = numbers[index]
      assignment.tableColumns = headings
      result.append(assignment, row: row.number)
    }
    let further = table.headings.map(\.name).filter { !known.contains($0) }
    if columns[4] == nil, let near = further.first(where: { $0.hasPrefix("due") }) {
      table.warnings.append(
        Warning(
          .notConverted,
          tr("The column \(near) is kept as text. Name it due to make it the due date."))
      )
    }
    if table.rows.contains(where: { $0.cells.keys.contains { $0 < table.headings[0].column } }) {
      table.warnings.append(
        Warning(.notConverted, tr("The cells to the left of the first heading were not read.")))
    }
    return (result, table.assumptions, table.allWarnings)
  }

  /// Reads a team list: `account`, and optionally `name` and `role`.
  package static func team(saved bytes: Bytes, _ options: ReadingOptions = ReadingOptions()) throws
    -> (
      rows: Rows<Invitee>, assumptions: [String], warnings: [Warning]
    )
  {
    let table = try Table(saved: bytes, required: ["account"], options)
    var result: Rows<Invitee> = table.checkedRows()
    for (index, row) in table.rows.enumerated() {
      if table.isFootnote(at: index, keyColumn: table.column("account")) {
        result.fault(
          row: row.number, column: "account",
          tr(
            "It looks like a total or a note, and not a person. Delete the row, or give the person a name and close the gap."
          ))
      }
      let name = row[table.column("name")]
      let typedRole = row[table.column("role")]
      let role = Role(rawValue: typedRole.matchKey)
      if role == nil, !typedRole.isEmpty {
        result.fault(
          row: row.number, column: "role", tr("\(typedRole) is neither inspector nor supervisor."))
      }
      result.append(
        Invitee(account: row[table.column("account")], name: name.isEmpty ? nil : name, role: role),
        row: row.number)
    }
    let unused = table.headings.map(\.name).filter { !["account", "name", "role"].contains($0) }
    return (
      result,
      table.assumptions
        + (unused.isEmpty ? [] : [tr("no use for the columns \(unused.joined(separator: ", "))")]),
      table.allWarnings
    )
  }

  var allWarnings: [Warning] {
    let emptiness = Warning(
      .inputDoubtful, tr("It has no rows under its header, so it changes nothing."))
    return warnings + (rows.isEmpty ? [emptiness] : [])
  }

  /// One order holds for the whole column. A date that needs one and has none is a fault.
  mutating func days<Value>(
    in name: String, order given: DateOrder?, faults: inout Rows<Value>
  ) -> [CalendarDay?] {
    let column = column(name)
    let spellings = rows.map { row in
      let day = column.flatMap { row.cells[$0]?.day }
      return DateSpelling(
        day?.description ?? row[column], isMonthFirst: given.map { $0 == .monthFirst })
    }
    let proofs = Set(spellings.compactMap(\.provenOrder))
    let order = given ?? (proofs.count == 1 ? proofs.first : nil)
    if let order, spellings.contains(where: { $0.dayFirst != $0.monthFirst }) {
      assumptions.append(
        order == .dayFirst ? tr("dates with the day first") : tr("dates with the month first"))
    }
    return zip(rows, spellings).map { row, spelling in
      let text = row[column]
      guard column.flatMap({ row.cells[$0]?.spoilage }) == nil else { return nil }
      let day = order == .monthFirst ? spelling.monthFirst : spelling.dayFirst
      if text.isEmpty || (day != nil && (order != nil || spelling.dayFirst == spelling.monthFirst))
      {
        return day
      }
      let reason: String
      var remedy: Remedy?
      switch (spelling.dayFirst, spelling.monthFirst) {
      case (nil, nil) where Self.day(ofSerial: text) != nil:
        reason =
          tr(
            "\(text) is how a spreadsheet counts the day \(Self.day(ofSerial: text)?.description ?? "")."
          )
        remedy = .advice(tr("Format the column as dates, and save it again."))
      case (nil, nil):
        reason = tr("\(text) is not a date that can be read for certain.")
        remedy = .writeDateOrGiveOrder
      case (let first?, let second?):
        reason = tr("\(text) could be \(first) or \(second).")
        remedy = .giveDateOrder
      default:
        reason =
          tr(
            "\(text) has its day and month in another order than \(given == nil ? tr("other rows") : tr("the one that was given"))."
          )
      }
      faults.fault(row: row.number, column: name, reason, remedy: remedy)
      return nil
    }
  }

  /// It is only suggested, since workbooks count from either of two days.
  private static func day(ofSerial text: String) -> CalendarDay? {
    let whole = text.prefix { $0 != "." && $0 != "," }
    guard whole.count == 5, let serial = Int(digits: whole.utf8) else { return nil }
    return CalendarDay(daysSince1970: serial - NumberFormat.daysTo1970)
  }
}

extension DateSpelling {
  /// The order that this date proves, if it makes sense in only one.
  fileprivate var provenOrder: DateOrder? {
    (dayFirst == nil) == (monthFirst == nil) ? nil : dayFirst == nil ? .monthFirst : .dayFirst
  }
}
