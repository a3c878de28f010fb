import SatchelCore

/// What spreadsheets do to a table without its author's noticing.
extension Table {
  static func warnings(onHidden sheet: Sheet, _ rows: [Sheet.Row], columnsLeftOut columns: [String])
    -> [Warning]
  {
    func list(_ names: [String]) -> String { names.joined(separator: ", ").abridged(to: 1000) }
    var warnings: [Warning] = []
    let hiddenRows = rows.map(\.number).filter(sheet.hiddenRows.contains).map(String.init)
    if !hiddenRows.isEmpty {
      warnings.append(
        Warning(
          .inputDoubtful,
          tr("These rows are hidden or filtered out, and were read too: \(list(hiddenRows))."),
          remedy: .advice(tr("Delete any that should not count."))))
    }
    if !columns.isEmpty {
      warnings.append(
        Warning(
          .inputDoubtful, tr("These columns are hidden, and were left out: \(list(columns))."),
          remedy: .readHiddenColumns))
    }
    return warnings
  }

  /// Whether a row is a sum or a note under the table, and no member of it.
  func isFootnote(at index: Int, keyColumn: Int?) -> Bool {
    // Not translated: these are looked for in every language.
    let sums = [
      "total", "totals", "totale", "totaux", "totales", "subtotal", "grand total", "sum", "jumla",
      "المجموع",
    ]
    let row = rows[index]
    let key = row[keyColumn].folded
    if sums.contains(String(key.prefix { $0.isLetter || $0 == " " }).trimmed) { return true }
    let isAfterGap = index > 0 && row.number > rows[index - 1].number + 1
    return isAfterGap && row.cells.count == 1
      && (rows[index - 1].cells.count > 1 || key.contains(":"))
  }
}

extension Sheet.Cell {
  /// What a failed formula shows, in English, French, Spanish, Portuguese and German.
  private static let errors = Set(
    """
    #N/A #REF! #VALUE! #DIV/0! #NAME? #NULL! #NUM! #SPILL! #CALC! #ERROR! #VALEUR! #NOM? #NUL! #NOMBRE! \
    #N/D #¡REF! #¡VALOR! #¡DIV/0! #¿NOMBRE? #¡NULO! #¡NUM! #VALOR! #NOME? #NULO! #NÚM! \
    #NV #BEZUG! #WERT! #ZAHL!
    """.split(separator: " "))

  /// Why its text cannot be what its author meant.
  var spoilage: String? {
    if text.utf8.contains(0) {
      return tr("It has a NUL character in it, which no keyboard types. Type the cell again.")
    }
    if isShortenedNumber {
      return tr(
        "\(text) is a long number whose last digits a spreadsheet has lost. Format the column as text, and type it in again."
      )
    }
    let isLibreOffices = text.hasPrefix("Err:") && Int(digits: text.utf8.dropFirst(4)) != nil
    if Self.errors.contains(text[...]) || isLibreOffices { return tr("Its formula gives \(text).") }
    return text.count >= 5 && text.allSatisfy { $0 == "#" }
      ? tr(
        "It has only \(text.prefix(5)), as a spreadsheet shows a value that does not fit. Widen the column, and save it again."
      )
      : nil
  }

  /// A spreadsheet keeps 15 digits of a number, and saves in CSV only those that it shows.
  private var isShortenedNumber: Bool {
    if let value = number.flatMap(Double.init), value.magnitude >= 1e15 { return true }
    guard text.utf8.contains(UInt8(ascii: "+")) else { return false }
    let parts = text.split(separator: "E+")
    return parts.count == 2 && parts[1].count >= 2 && Int(digits: parts[1].utf8) != nil
      && NumberSpelling(parts[0], custom: .decimalComma).number != nil
  }
}
