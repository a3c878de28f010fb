import SatchelApp
import SatchelCore
import SatchelDepot

/// Which reports or assignments a page is about. It lives in the address, so that links and
/// buttons can carry it from the table to the map, a download or a mark.
struct ListQuery {
  /// What the field for a column of the plan starts with.
  static let planPrefix = "in."
  /// Stands beside the review states, for reports with no revision.
  static let unaccepted = "unaccepted"
  /// Ends a comparison that takes no value, whatever has been typed beside it.
  static let presenceMark = "?"
  private static let filterNames = [
    "form", "review", "state", "text", "account", "filledBy", "assignment", "from", "until",
    "filledFrom", "filledUntil", "flagged",
    "missing", "answer",
  ]
  private static let viewNames = ["sort", "down", "count", "column", "show", "people"]

  private let request: Request
  /// Those that are filled in.
  private(set) var fields: [(name: String, value: String)]

  init(_ request: Request) {
    self.request = request
    fields = request.parameters.filter { name, value in
      !value.trimmed.isEmpty
        && ((Self.filterNames + Self.viewNames).contains(name) || name.hasPrefix(Self.planPrefix))
    }
    // A new condition comes from three fields, and is carried on as one.
    if let question = request.filled("question"), let sign = request.filled("is") {
      if self["form"] == nil { self["form"] = request.filled("questionsOf") }
      let isOnPresence = sign.hasSuffix(Self.presenceMark)
      let value = isOnPresence ? "" : request.filled("value") ?? ""
      fields.append(("answer", "\(question)\(isOnPresence ? sign.dropLast() : sign[...])\(value)"))
    }
  }

  func all(_ name: String) -> [String] { fields.filter { $0.name == name }.map(\.value) }

  /// The list of those of its reports that also have these answers.
  func link(narrowedBy conditions: [AnswerCondition], filledBy person: String? = nil) -> String {
    var narrowed = self
    narrowed.fields += conditions.map(\.description).filter { !all("answer").contains($0) }.map {
      ("answer", $0)
    }
    return narrowed.link(
      "reports",
      ["count": nil, "people": nil, "column": nil, "filledBy": person ?? self["filledBy"]])
  }

  /// A report's page, which can lead on through this list from its position there.
  func link(toReport id: some CustomStringConvertible, at position: Int?) -> String {
    SatchelWeb.link(
      "report", keeping: [("id", id.description)] + fields, changing: ["at": position])
  }

  func link(_ page: String, without condition: String) -> String {
    SatchelWeb.link(page, keeping: fields.filter { $0 != ("answer", condition) }, changing: [:])
  }

  subscript(name: String) -> String? {
    get { fields.first { $0.name == name }?.value.trimmed }
    set { fields = fields.filter { $0.name != name } + (newValue.map { [(name, $0)] } ?? []) }
  }

  func link(_ page: String, _ changes: LinkQuery = [:]) -> String {
    SatchelWeb.link(page, keeping: fields, changing: changes)
  }

  /// To carry them through a form that has no field for them.
  func hidden(_ names: String...) -> [HTML] {
    Parts.hidden(fields.filter { names.contains($0.name) })
  }

  var planValues: [(column: String, value: String)] {
    fields.filter { $0.name.hasPrefix(Self.planPrefix) }.map {
      (String($0.name.dropFirst(Self.planPrefix.count)), $0.value)
    }
  }

  func reportFilter() throws -> ReportFilter {
    var filter = ReportFilter(account: self["account"], formID: self["form"])
    filter.filledBy = self["filledBy"]
    filter.text = self["text"]
    filter.assignmentID = self["assignment"]
    filter.from = try request.day("from")
    filter.until = try request.day("until")
    filter.filledFrom = try request.day("filledFrom")
    filter.filledUntil = try request.day("filledUntil")
    filter.onlyFlagged = self["flagged"] != nil
    filter.onlyMissingPhotos = self["missing"] != nil
    filter.onlyUnaccepted = self["review"] == Self.unaccepted
    filter.review =
      filter.onlyUnaccepted
      ? nil : try request.value("review", expecting: tr("a state of review"), ReviewState.init)
    filter.plan = planValues
    filter.answers = try all("answer").map(AnswerCondition.init(parsing:))
    return filter
  }

  func planFilter() throws -> PlanFilter {
    var filter = PlanFilter()
    filter.account = self["account"]
    filter.formID = self["form"]
    filter.state = try request.value(
      "state", expecting: tr("an assignment's state"), PlanFilter.State.init)
    filter.values = planValues
    return filter
  }

  static func title(ofColumn name: String) -> String {
    let own = [
      "account": tr("Inspector"), "form": tr("Form"), "title": tr("Title"), "due": tr("Due"),
      "filledBy": tr("Filled in by"),
    ]
    return own[name] ?? name.replacing("_", with: " ").capitalised
  }
}
