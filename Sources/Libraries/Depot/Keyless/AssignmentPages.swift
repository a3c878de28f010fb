import SatchelCore

/// Tells an app with no keys of its assignments and their forms, a page at a time.
package struct AssignmentPages {
  let store: DepotStore

  private static let pageItems = 200
  private static let pageBytes = 1 << 20

  package func page(for account: Account, since cursor: String?) throws -> AssignmentPage {
    guard !account.isRevoked else {
      throw SatchelError(
        .accessRevoked, "The depot has revoked this account.",
        hint: "Send the reports that are left, and ask the depot what to do next.")
    }
    return try store.read { db in
      let start = try cursor.flatMap(db.position)
      var page = AssignmentPage(
        isFullRefresh: start == nil,
        minSupportedAppVersion: try db.settings().minSupportedAppVersion)
      var end = try db.ledgerLength()
      var bytes = 0
      let changes = try db.assignmentChanges(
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
          let line = try page.warnings.skippingDamage({
            try db.assignmentLine(hash: hash)
          })
        else { continue }
        page.assignments.append(try Assignment(json: JSONValue(parsing: line)))
        bytes += line.count
      }
      // A new version of a form is news too, to an app that has an assignment on it.
      let changed = Set(try db.publishedForms(since: start ?? 0).map(\.form.id))
      let wanted = Set(page.assignments.map(\.formID)).union(
        try changed.filter { try db.hasAssignment(account.name, on: $0) })
      page.forms = try db.catalog().entries.filter { wanted.contains($0.form.id) }
      page.cursor = try db.cursor(at: end)
      return page
    }
  }
}
