/// Reads a gettext catalogue. libc's own reader needs the locale installed, and sets it for the
/// whole process.
struct POFile {
  /// By message, each plural form. What is fuzzy or unfinished is left out, as `msgfmt` leaves it.
  private(set) var translations: [String: [String]] = [:]

  private var fields: [(keyword: Substring, text: String)] = []
  private var isFuzzy = false

  init(_ text: String) throws {
    for (index, line) in text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
      .enumerated()
    {
      try locatingErrors(in: tr("line \(index + 1)")) { try read(line.trimmed) }
    }
    endEntry()
  }

  func header(_ name: String) -> String? {
    translations[""]?[0].split(separator: "\n").first { $0.hasPrefix("\(name):") }
      .map { $0.dropFirst(name.count + 1).trimmed }
  }

  private mutating func read(_ line: String) throws {
    let keyword = line.prefix { !$0.isWhitespace && $0.unicodeScalars.first != "\"" }
    let beginsEntry = line.hasPrefix("#") || keyword == "msgctxt" || keyword == "msgid"
    if beginsEntry, fields.last?.keyword.hasPrefix("msgstr") == true { endEntry() }
    if line.hasPrefix("#,") { isFuzzy = isFuzzy || line.contains("fuzzy") }
    // An entry that is obsolete takes its flags with it.
    if line.hasPrefix("#~") { isFuzzy = false }
    guard !line.isEmpty, !line.hasPrefix("#") else { return }
    // The escapes that translators' tools write are those of JSON.
    let text = try String(json: JSONValue(parsing: Bytes(line[keyword.endIndex...].utf8)))
    if keyword.isEmpty, !fields.isEmpty {
      fields[fields.count - 1].text += text
    } else {
      fields.append((keyword, text))
    }
  }

  private mutating func endEntry() {
    defer { (fields, isFuzzy) = ([], false) }
    let forms = fields.filter { $0.keyword.hasPrefix("msgstr") }.map(\.text)
    guard let id = fields.first(where: { $0.keyword == "msgid" })?.text, !isFuzzy || id.isEmpty,
      !forms.isEmpty, !forms.contains("")
    else { return }
    let context = fields.first { $0.keyword == "msgctxt" }?.text
    translations[context.map { Language.key(id, context: $0) } ?? id] = forms
  }
}
