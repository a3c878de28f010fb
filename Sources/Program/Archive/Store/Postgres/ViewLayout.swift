import SatchelCore
import SatchelCrypto

/// The columns of one view: a form's, or one of its repeats'.
///
/// Columns are only ever added, at the end. PostgreSQL can then replace the view in place, with its
/// grants and all that analysts have built on it. So a field that changes its type gets a new column.
struct ViewLayout {
  struct Column: JSONConvertible {
    /// Each has a function of its name in the schema.
    enum Kind: String, JSONConvertible { case text, boolean, number, integer, list, date, time }

    var name = ""
    let path: [String]
    let kind: Kind
    /// Whether the path leads into the assignment, and not the answers.
    var isOfPlan = false

    var source: JSONValue { [path.json, kind.json, isOfPlan.json] }
    var json: JSONValue { .record(["name": name, "path": path, "kind": kind, "plan": isOfPlan]) }
  }

  /// Those that every view starts with.
  static let commonColumns = [
    "depot", "depot_id", "report_id", "account", "assignment_id", "form_version", "revision",
    "author", "device_time", "received", "revised", "review", "reviewed_by", "review_reason",
    "latitude", "longitude", "photos",
  ]
  private static let reservedNames = Set(commonColumns + ["entry", "answers"])
  /// PostgreSQL allows 1,600. The column `answers` has what is beyond them.
  private static let maxColumns = 1500
  private static let maxPlanColumns = 100
  private static let maxRepeats = 200

  let formID: String
  /// The path to each repeat on the way, from the one before. Empty for the form's own view.
  let repeats: [[String]]
  private(set) var columns: [Column]

  var key: Digest { Digest(of: JSONValue.array([formID.json, repeats.json]).forAnalysis.compact) }
  var title: String { ([formID] + repeats.joined()).joined(separator: "_") }

  /// The views that one version of a form needs. Their columns have no names yet.
  static func all(of form: Form, planColumns: [String]) -> [ViewLayout] {
    let plan =
      [
        Column(path: ["title"], kind: .text, isOfPlan: true),
        Column(path: ["due"], kind: .date, isOfPlan: true),
      ]
      + planColumns.map {
        Column(path: ["details", $0], kind: .text, isOfPlan: true)
      }
    func views(of group: FormField, in repeats: [[String]]) -> [ViewLayout] {
      var own = ViewLayout(formID: form.id, repeats: repeats, columns: [])
      var inner: [ViewLayout] = []
      for field in group.leaves where field.types != ["null"] {
        let path = field.path.map(\.withoutNul)
        if let entry = field.entry, entry.isGroup {
          inner += views(of: entry, in: repeats + [path])
        } else {
          own.columns.append(Column(path: path, kind: kind(of: field)))
        }
      }
      own.columns = plan + own.columns
      return [own] + inner
    }
    return Array(views(of: form.root, in: []).prefix(1 + maxRepeats))
  }

  /// These columns, and then those of its own that they lack, each with a name.
  func columns(after existing: [Column]) -> [Column] {
    var all = existing
    var sources = Set(existing.map(\.source))
    var names = Self.reservedNames.union(existing.map(\.name))
    for var column in columns
    where all.count < Self.maxColumns && sources.insert(column.source).inserted {
      guard !column.isOfPlan || all.count(where: \.isOfPlan) < Self.maxPlanColumns else { continue }
      let words = column.isOfPlan ? ["plan"] + column.path.suffix(1) : column.path
      let title = words.joined(separator: "_")
      let isReserved = Self.reservedNames.contains(title.lowercased())
      column.name = Self.name(for: isReserved ? "answers_\(title)" : title, outside: &names)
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

  private static func kind(of field: FormField) -> Column.Kind {
    let choices = field.choices.map(\.value)
    switch (field.types.filter { $0 != "null" }, field.schema["format"]?.string) {
    case (["integer"], _): return .integer
    case (["number"], _): return .number
    case (["boolean"], _): return .boolean
    case (["array"], _): return .list
    case (["string"], "date"), ([], "date"): return .date
    case (["string"], "date-time"), ([], "date-time"): return .time
    case ([], _) where !choices.isEmpty && choices.allSatisfy { $0.number != nil }: return .number
    default: return .text
    }
  }
}

extension ViewLayout.Column {
  init(json: JSONValue) throws {
    try self.init(
      name: json.get("name"), path: json.get("path"), kind: json.get("kind"),
      isOfPlan: json.get("plan"))
  }
}
