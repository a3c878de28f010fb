import SatchelCore

/// What spreadsheets do to a table without its author's noticing.
extension Table {
  static func warnings(
    onHidden sheet: Sheet, _ rows: [Sheet.Row], _ headings: [(column: Int, name: String)]
  ) -> [Warning] {
    let hidden = [
      (tr("rows"), rows.map(\.number).filter(sheet.hiddenRows.contains).map(String.init)),
      (
        tr("columns"),
        headings.filter { heading in sheet.hiddenColumns.contains { $0.contains(heading.column) } }
          .map(\.name)
      ),
    ]
    return hidden.filter { !$1.isEmpty }.map { kind, names in
      Warning(
        .inputDoubtful,
        tr(
          "These \(kind) are hidden or filtered out, and were read too: \(names.joined(separator: ", ").abridged(to: 1000))."
        ),
        remedy: .advice(tr("Delete any that should not count.")))
    }
  }

  /// A spreadsheet saves a long number in CSV as it shows it, and its last digits are then gone.
  var warningsOnShortenedNumbers: [Warning] {
    rows.flatMap { row in
      headings.filter { row.cells[$0.column]?.isShortenedNumber == true }.map { column, name in
        Warning(
          .inputDoubtful,
          tr(
            "row \(row.number), column \(name): \(row[column]) looks like a long number that a spreadsheet has shortened."
          ),
          remedy: .advice(tr("If so, format the column as text, and type it in again.")))
      }
    }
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
    let isLibreOffices = text.hasPrefix("Err:") && Int(digits: text.utf8.dropFirst(4)) != nil
    if Self.errors.contains(text[...]) || isLibreOffices { return tr("Its formula gives \(text).") }
    return text.count >= 5 && text.allSatisfy { $0 == "#" }
      ? tr(
        "It has only \(text.prefix(5)), as a spreadsheet shows a value that does not fit. Widen the column, and save it again."
      )
      : nil
  }

  fileprivate var isShortenedNumber: Bool {
    let parts = text.split(separator: "E+")
    return parts.count == 2 && parts[1].count >= 2 && Int(digits: parts[1].utf8) != nil
      && NumberSpelling(parts[0], custom: .decimalComma).number != nil
  }
}
