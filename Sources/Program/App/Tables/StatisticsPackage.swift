import SatchelCore
import SatchelTables

/// What Stata and SPSS each allow of names, labels and values.
enum StatisticsPackage: Sendable {
  case stata, spss

  struct Variable {
    enum Storage {
      case plain(ColumnSurvey.Content, width: Int)
      /// Each choice has a number.
      case coded([String: Int32])
    }

    var name: String
    let label: String?
    let storage: Storage
    /// Its position among a row's values.
    let column: Int
    var choices: [(name: String, label: String)] = []
    /// All its values, if they are kept apart from the rows.
    var longTexts: [String] = []
  }

  private static let reservedNames: Set = [
    "all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with",
    "byte", "double", "float", "if", "in", "int", "long", "strl", "using",
  ]

  var fileExtension: String { self == .stata ? "dta" : "sav" }
  var longestText: Int { self == .stata ? .max : 32_767 }

  /// Stata keeps long text apart from the rows, and ReadStat must be told of all of it before the first.
  func keepsApart(textOf width: Int) -> Bool { self == .stata && width > 2045 }

  func variables(for surveys: [ColumnSurvey]) -> [Variable] {
    var variables = zip(surveys, Self.titles(of: surveys.map(\.heading))).enumerated().flatMap {
      column, pair in
      self.variables(for: pair.0, titled: pair.1, column: column)
    }
    var taken = Set<String>()
    for index in variables.indices {
      variables[index].name = name(for: variables[index].name, outside: &taken)
    }
    return variables
  }

  private func variables(for survey: ColumnSurvey, titled title: String, column: Int) -> [Variable]
  {
    let label = survey.heading.label.map {
      fitted($0, bytes: self == .stata ? 320 : 250, characters: self == .stata ? 80 : 250)
    }
    let width = max(1, survey.width, survey.choices.map(\.name.utf8.count).max() ?? 0)
    let text = Variable(
      name: title, label: label, storage: .plain(.text, width: min(width, longestText)),
      column: column, longTexts: survey.longTexts.sorted())
    guard survey.hasChoices, !survey.choices.isEmpty else {
      return survey.content == .text
        ? [text]
        : [
          Variable(
            name: title, label: label, storage: .plain(survey.content, width: 0), column: column)
        ]
    }

    let choices = labelled(survey.choices)
    let ownNumbers = choices.compactMap { choice in
      Self.number(named: choice.name).map { (choice.name, $0) }
    }
    func coded(_ numbers: [(String, Int32)]) -> Variable {
      Variable(
        name: title, label: label, storage: .coded(Dictionary(uniqueKeysWithValues: numbers)),
        column: column, choices: choices)
    }
    if ownNumbers.count == choices.count { return [coded(ownNumbers)] }
    var names = text
    guard self == .stata else {
      names.choices = width <= 255 ? choices : []
      return [names]
    }
    // Stata labels only numbers. The choices' own names stand beside them.
    names.name += "_name"
    return [coded(Array(zip(choices.map(\.name), 1...))), names]
  }

  /// Readers refuse two choices with one label.
  private func labelled(_ choices: [(name: String, labels: [String])]) -> [(
    name: String, label: String
  )] {
    let bytes = self == .stata ? 1000 : 100
    let labels = choices.map {
      fitted($0.labels.isEmpty ? $0.name : $0.labels.joined(separator: " / "), bytes: bytes)
    }
    let counts = Dictionary(labels.map { ($0, 1) }, uniquingKeysWith: +)
    return zip(choices, labels).map { choice, label in
      (
        choice.name,
        counts[label] == 1 ? label : fitted("\(choice.name): \(label)", bytes: bytes + 20)
      )
    }
  }

  /// Nil unless it is a whole number that Stata does not take for a missing value.
  private static func number(named name: String) -> Int32? {
    Int32(name).flatMap { String($0) == name && $0.magnitude < 2_147_483_600 ? $0 : nil }
  }

  /// A question goes without its groups, since names are short, unless another would then have its name.
  private static func titles(of headings: [FlatTable.Heading]) -> [String] {
    let short = headings.map { $0.name == "#" ? "entry" : $0.shortName }
    let counts = Dictionary(short.map { ($0.lowercased(), 1) }, uniquingKeysWith: +)
    return zip(headings, short).map {
      counts[$1.lowercased()] == 1 || $0.name == "#" ? $1 : $0.name
    }
  }

  private func name(for title: String, outside taken: inout Set<String>) -> String {
    var stem = String(
      title.unicodeScalars.map {
        $0.properties.isAlphabetic || ("0"..."9").contains($0) ? Character($0) : "_"
      })
    if stem.first?.isLetter != true || stem.prefixMatch(of: /str\d/) != nil { stem = "v" + stem }
    if Self.reservedNames.contains(stem.lowercased()), self == .spss || stem != "by" {
      stem += "_1"
    }
    for number in 1... {
      let ending = number == 1 ? "" : "_\(number)"
      let name = shortened(stem + ending)
      if taken.insert(name.lowercased()).inserted { return name }
    }
    return stem
  }

  /// From the middle, since names that start alike differ at their ends.
  private func shortened(_ name: String) -> String {
    var letters = Array(name.unicodeScalars.suffix(200))
    letters.replaceSubrange(..<min(10, letters.count), with: name.unicodeScalars.prefix(10))
    while letters.count > (self == .stata ? 32 : 64)
      || letters.reduce(0, { $0 + $1.utf8.count }) > 64
    { letters.remove(at: 10) }
    return String(String.UnicodeScalarView(letters))
  }

  /// Cut between letters.
  func fitted(_ text: String, bytes: Int, characters: Int = .max) -> String {
    var scalars = String.UnicodeScalarView()
    var used = 0
    for scalar in text.unicodeScalars.prefix(characters) {
      used += scalar.utf8.count
      guard used <= bytes else { break }
      scalars.append(scalar)
    }
    return String(scalars)
  }
}
