import SatchelCore

/// What a spreadsheet does to a cell that nobody has touched, by opening a table and saving it.
extension Sheet.Cell {
  // Not translated: these are looked for in every language.
  private static let flags = [
    "true": ["true", "vrai", "verdadero", "verdadeiro", "wahr"],
    "false": ["false", "faux", "falso", "falsch"],
  ]

  /// Without the `'` that keeps a spreadsheet from taking it for a formula or a number.
  var unguarded: String {
    let next = text.dropFirst().first
    return text.hasPrefix("'")
      && next.map { $0.isNumber || $0.isWhitespace || "=+-@".contains($0) } == true
      ? text.dropFirst().trimmed : text
  }

  /// A workbook's date is read as it is held, and not as it is shown.
  var momentText: String {
    moment.map { "\($0.day) \($0.description.dropFirst(11).prefix(8))" } ?? text
  }

  /// Whether it can be what has become of a value that was exported.
  ///
  /// - Parameter order: The one that the table's dates are in, if that is known.
  func isUntouched(_ value: JSONValue, order: DateOrder?) -> Bool {
    let exported = value.isNull ? "" : value.plainText
    guard text != exported else { return true }
    let written = Sheet.Cell(exported.replacing("\r\n", with: "\n")).text
    guard text != written, unguarded != written else { return true }
    guard !text.isEmpty, !written.isEmpty else { return false }
    if value.array != nil || value.object != nil, (try? JSONValue(parsing: Bytes(text))) == value {
      return true
    }
    if hasLostLetters(of: written) || isCutShort(from: written) { return true }
    guard !isText else { return false }
    return Self.flags[written.folded]?.contains(text.folded) == true || isNumber(written)
      || isMoment(written, order: order)
  }

  /// Only the person can know whether they took the zeros away, or their spreadsheet did.
  func hasLostZeros(of value: JSONValue) -> Bool {
    guard !isText, let old = value.string, old.hasPrefix("0") else { return false }
    return !text.isEmpty && old.utf8.allSatisfy(\.isDigit) && old.drop { $0 == "0" } == text
  }

  /// Saving in an older encoding leaves `?` for each letter that it lacks.
  private func hasLostLetters(of written: String) -> Bool {
    text.contains("?")
      && text.utf16.elementsEqual(written.utf16) {
        $0 == $1 || ($0 == UInt8(ascii: "?") && $1 >= 0x80)
      }
  }

  private func isCutShort(from written: String) -> Bool {
    written.utf16.count > SheetRows.mostInCell && text.prefix(100) == written.prefix(100)
      && (text.contains(SheetRows.longTextSheet) || written.hasPrefix(text))
  }

  /// It has lost its leading zeros or its plus, or digits past those that a spreadsheet keeps or shows.
  private func isNumber(_ written: String) -> Bool {
    let isShare = written.hasSuffix("%") && text.hasSuffix("%")
    let given = NumberSpelling(isShare ? written.dropLast() : written[...])
    let exponent = number == nil ? text.firstIndex(of: "E") : nil
    let spelling = NumberSpelling(
      isShare ? String(text.dropLast()) : number ?? text,
      custom: exponent == nil ? .unknown : .decimalComma)
    if let (whole, fraction) = spelling.readings { return written == whole || written == fraction }
    guard let own = spelling.number?.double else { return false }
    // Which of its two readings a spreadsheet takes depends on its language.
    if let (whole, fraction) = given.readings {
      return own == Double(whole) || own == Double(fraction)
    }
    guard let old = given.number?.double else { return false }

    let slack: Double
    if let exponent {
      slack = (text[..<exponent].count { $0.isNumber } <= 3 ? 5e-3 : 1e-5) * old.magnitude
    } else if old == old.rounded() {
      slack = old.magnitude < 1e15 ? 0 : 1e-14 * old.magnitude
    } else {
      // A text file has only the 10 digits that were shown.
      slack = max(1, old.magnitude) * 1e-9
    }
    return (own - old).magnitude <= slack
  }

  private func isMoment(_ written: String, order: DateOrder?) -> Bool {
    // No spreadsheet reads a time with a zone, or writes one just so.
    guard LocalTime(text) == nil, let own = SpeltMoment(momentText) else { return false }
    // A fraction of a second is cut off, or rounded up.
    let wall = LocalTime(written)?.onWall ?? LocalTime("1970-01-01T\(written)")?.onWall
    let later = wall.map { Timestamp(milliseconds: $0.millisecondsSince1970 + 500).description }
    let candidates = [
      written, later.map { LocalTime(written) == nil ? String($0.dropFirst(11)) : $0 },
    ]

    return candidates.contains { candidate in
      guard let candidate, let old = SpeltMoment(candidate), own.showsTime(of: old) else {
        return false
      }
      guard !old.date.isEmpty else {
        return old.seconds != nil && own.seconds != nil && own.date.isEmpty
      }
      guard let day = CalendarDay(String(candidate.prefix(10))) else {
        return own.isMade(of: old, isHeldAsDate: moment != nil)
      }
      let orders = own.orders(showing: day)
      return order.map(orders.contains) ?? (orders.count == 2)
    }
  }
}
