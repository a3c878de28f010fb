import SatchelCore

/// What has changed in an account's assignments since a cursor, or the first part of that.
package struct AssignmentPage: Sendable, JSONRepresentable {
  var assignments: [Assignment] = []
  var removals: [String] = []
  var forms: [PublishedForm] = []
  var cursor = ""
  var hasMore = false
  /// For the depot's log, not for the app.
  package var warnings: [Warning] = []
  /// It starts from nothing, so the app drops the assignments that it had.
  let isFullRefresh: Bool
  let minSupportedAppVersion: AppVersion

  package var json: JSONValue {
    .record([
      "assignments": assignments, "removals": removals,
      "forms": forms.map {
        $0.form.json.adding(.record(["hash": $0.form.hash, "retired": $0.isRetired]))
      },
      "cursor": cursor, "hasMore": hasMore, "fullRefresh": isFullRefresh,
      "minSupportedAppVersion": minSupportedAppVersion,
    ])
  }
}

extension DepotEngine {
  private static let pageItems = 200
  private static let pageBytes = 1 << 20

  package func assignmentPage(for account: Account, since cursor: String?) throws -> AssignmentPage
  {
    guard !account.isRevoked else {
      throw SatchelError(
        .accessRevoked, "The depot has revoked this account.",
        hint: "Send the reports that are left, and ask the depot what to do next.")
    }
    return try store.read {
      let start = try cursor.flatMap(store.position)
      var page = AssignmentPage(
        isFullRefresh: start == nil,
        minSupportedAppVersion: try store.settings().minSupportedAppVersion)
      var end = try store.ledgerLength()
      var bytes = 0
      let changes = try store.assignmentChanges(
        of: account.name, since: start ?? 0, limit: Self.pageItems + 1)
      for (count, change) in changes.enumerated() {
        guard count < Self.pageItems, bytes < Self.pageBytes else {
          end = change.position
          page.hasMore = true
          break
        }
        guard let hash = change.hash else {
          if !page.isFullRefresh { page.removals.append(change.id) }
          continue
        }
        guard
          case let line?? = try page.warnings.skippingDamage({
            try store.assignmentLine(hash: hash)
          })
        else { continue }
        page.assignments.append(try Assignment(json: JSONValue(parsing: line)))
        bytes += line.count
      }
      // A new version of a form is news too, to an app that has an assignment on it.
      let changed = Set(try store.forms(since: start ?? 0).map(\.form.id))
      let wanted = Set(page.assignments.map(\.formID)).union(
        try changed.filter { try store.hasAssignment(account.name, on: $0) })
      page.forms = try store.catalog().entries.filter { wanted.contains($0.form.id) }
      page.cursor = try store.cursor(at: end)
      return page
    }
  }
}
