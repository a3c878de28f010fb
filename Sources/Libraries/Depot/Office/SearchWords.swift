import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Text as a search sees it: folded words, each after one space. The index and an archive's search both
/// go by these words, so no other rule says where one ends.
struct SearchWords {
  /// Scripts that are written with no spaces: Thai to Myanmar, Khmer, kana and Chinese. Each letter of
  /// theirs is a word, and is found beside its neighbours.
  private static let unspaced: [ClosedRange<UInt32>] = [
    0xe00...0x109f, 0x1780...0x17ff, 0x3040...0x30ff, 0x3400...0x9fff,
  ]
  private static let space = UInt8(ascii: " ")

  private(set) var bytes: Bytes = [space]
  private var folder = TextFolder()

  /// Empties it, and keeps what it has learnt of letters.
  mutating func clear() { bytes = [Self.space] }

  mutating func add(_ text: String) {
    if text.utf8.allSatisfy({ $0 < 0x80 }) {
      var text = text
      text.withUTF8 { ascii in
        for byte in ascii { add(ascii: byte) }
      }
    } else {
      for scalar in folder.fold(text).text.unicodeScalars { add(scalar) }
    }
    endWord()
  }

  /// All that a table shows of a report. Its answers must be labelled.
  mutating func add(_ row: ReportRow) {
    let own = [
      row.id.description, row.id.short, row.standing.account, row.origin.filledBy,
      row.head.author.by,
      row.origin.instanceID, row.head.submission?.instanceID, "\(row.standing.received.day)",
      row.head.assignmentID,
      row.assignment?.title,
    ]
    for text in own.compactMap({ $0 }) + row.files.compactMap(\.photo.caption) { add(text) }
    for value in [row.assignment?.details.json ?? .null, row.answers.leftBehind.json] {
      add(value, shownAs: value)
    }
    add(row.answers.payload, shownAs: row.labelled ?? row.answers.payload)
  }

  private mutating func add(_ value: JSONValue, shownAs shown: JSONValue) {
    switch (value, shown) {
    case (.null, _): break
    case (.array(let items), .array(let labels)):
      for (item, label) in zip(items, labels) { add(item, shownAs: label) }
    case (.object(let answers), .object(let labels)):
      for (answer, label) in zip(answers.members, labels.members) {
        add(answer.value, shownAs: label.value)
      }
    default:
      add(value.plainText)
      if shown != value { add(shown.plainText) }
      if value.bool != nil { add(forTheRecord { value.readable } ?? "") }
    }
  }

  private mutating func add(ascii byte: UInt8) {
    let lower = byte.lowercasedASCII
    if lower.isDigit || (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(lower) {
      bytes.append(lower)
    } else {
      endWord()
    }
  }

  private mutating func add(_ scalar: Unicode.Scalar) {
    guard !scalar.isASCII else { return add(ascii: UInt8(scalar.value)) }
    switch scalar.properties.generalCategory {
    case .uppercaseLetter, .lowercaseLetter, .titlecaseLetter, .modifierLetter, .otherLetter,
      .nonspacingMark,
      .spacingMark, .decimalNumber, .letterNumber, .otherNumber:
      let standsAlone = Self.unspaced.contains { $0.contains(scalar.value) }
      if standsAlone { endWord() }
      bytes += scalar.utf8
      if standsAlone { endWord() }
    default: endWord()
    }
  }

  private mutating func endWord() {
    if bytes.last != Self.space { bytes.append(Self.space) }
  }
}

/// What a person has typed. Every word must be there, or the start of one.
struct SearchQuery: Sendable {
  /// Each starts with a space, and may have several words.
  private let phrases: [Bytes]

  init(_ typed: String) {
    phrases = typed.split(whereSeparator: \.isWhitespace).compactMap { word in
      var words = SearchWords()
      words.add(String(word))
      return words.bytes.count > 1 ? words.bytes.dropLast() : nil
    }
  }

  /// For FTS5. In quotes nothing is an operator.
  var forIndex: String {
    phrases.isEmpty ? "\"\"" : phrases.map { "\"\($0.text)\"*" }.joined(separator: " ")
  }

  func finds(_ words: SearchWords) -> Bool {
    !phrases.isEmpty && phrases.allSatisfy { words.bytes.firstIndex(of: $0) != nil }
  }
}
