import SatchelCore
import SatchelCrypto
import SatchelFormat

/// The columns of one view: a form's, or one of its repeats'.
///
/// Columns are only ever added, at the end. PostgreSQL can then replace the view in place, with its
/// grants and all that analysts have built on it. So a field that changes its type gets a new column.
struct ViewLayout {
  struct Column: JSONConvertible {
    /// Each has a function of its name in the schema.
    enum Kind: String, JSONConvertible {
      case text, boolean, number, integer, list, date, time, clock
    }
    /// What its path leads into.
    enum Source { case answers, plan, own }

    var name = ""
    let path: [String]
    let kind: Kind
    var source = Source.answers

    var identity: JSONValue { [path.json, kind.json, "\(source)".json] }
    var json: JSONValue {
      .record([
        "name": name, "path": path, "kind": kind, "plan": source == .plan, "own": source == .own,
      ])
    }
  }

  /// Those that every view starts with.
  static let commonColumns = [
    "depot", "depot_id", "report_id", "account", "assignment_id", "form_version", "revision",
    "author", "device_time", "received", "revised", "review", "reviewed_by", "review_reason",
    "latitude", "longitude", "photos",
  ]
  /// These follow the questions, and give way to one of the same name.
  private static let laterColumns = [
    "instance_id", "xform_version", "filled_by", "filled_at", "flags",
  ]
  private static let reservedNames = Set(commonColumns + ["entry", "answers"])
  /// PostgreSQL allows 1,600. The column `answers` has what is beyond them.
  private static let maxColumns = 1500
  private static let maxPlanColumns = 100

  let formID: String
  /// The path to each repeat on the way, from the one before. Empty for the form's own view.
  let repeats: [[String]]
  private(set) var columns: [Column]

  var key: Digest { Digest(of: JSONValue.array([formID.json, repeats.json]).forAnalysis.compact) }
  var title: String { ([formID] + repeats.joined()).joined(separator: "_") }

  /// The views that one version of a form needs. Their columns have no names yet.
  static func all(of outline: FormOutline, planColumns: [String]) -> [ViewLayout] {
    let plan =
      [
        Column(path: ["title"], kind: .text, source: .plan),
        Column(path: ["due"], kind: .date, source: .plan),
      ]
      + planColumns.map { Column(path: ["details", $0], kind: .text, source: .plan) }
    return TableLayout([outline]).tables.map { table in
      let repeats = table.repeats.map { $0.map(\.withoutNul) }
      let own = (laterColumns + (repeats.isEmpty ? [] : ["key", "parent_key"])).map {
        Column(path: [$0], kind: .text, source: .own)
      }
      return ViewLayout(
        formID: outline.form.id, repeats: repeats,
        columns: plan + table.columns.flatMap(columns) + own)
    }
  }

  /// These columns, and then those of its own that they lack, each with a name.
  func columns(after existing: [Column]) -> [Column] {
    var all = existing
    var known = Set(existing.map(\.identity))
    var names = Self.reservedNames.union(existing.map(\.name))
    for var column in columns where known.insert(column.identity).inserted {
      let words = column.source == .plan ? ["plan"] + column.path.suffix(1) : column.path
      var title = words.joined(separator: "_")
      switch column.source {
      case .own: if names.contains(title) { title = "satchel_\(title)" }
      case _ where all.count >= Self.maxColumns: continue
      case .plan: if all.count(where: { $0.source == .plan }) >= Self.maxPlanColumns { continue }
      case .answers:
        if Self.reservedNames.contains(title.lowercased()) { title = "answers_\(title)" }
      }
      column.name = Self.name(for: title, outside: &names)
      all.append(column)
    }
    return all
  }

  /// Lower-case letters, digits and underscores, within PostgreSQL's 63 bytes.
  static func name(for title: String, outside taken: inout Set<String>) -> String {
    let longestStem = 56
    let words = title.prefix(200).lowercased().split { !$0.isLetter && !$0.isNumber && $0 != "_" }
    var stem = words.joined(separator: "_")
    while stem.utf8.count > longestStem { stem.removeLast() }
    if stem.isEmpty { stem = "unnamed" }
    var name = stem
    var number = 1
    while !taken.insert(name).inserted {
      number += 1
      name = "\(stem)_\(number)"
    }
    return name
  }

  private static func columns(for question: TableLayout.Column) -> [Column] {
    let path = question.path.map(\.withoutNul)
    let kind: Column.Kind
    switch question.kind {
    case .group, .repeating, .note, .instanceID: return []
    case .point: return question.parts.map { Column(path: path + [$0.withoutNul], kind: .number) }
    case .text, .unknown, .file, .line, .shape: kind = .text
    case .integer: kind = .integer
    case .decimal: kind = .number
    case .boolean: kind = .boolean
    case .list: kind = .list
    case .date: kind = .date
    case .dateTime: kind = .time
    case .time: kind = .clock
    }
    return [Column(path: path, kind: kind)]
  }
}

extension ViewLayout.Column {
  init(json: JSONValue) throws {
    try self.init(
      name: json.get("name"), path: json.get("path"), kind: json.get("kind"),
      source: json["own"] == true ? .own : json.get("plan") ? .plan : .answers)
  }
}
