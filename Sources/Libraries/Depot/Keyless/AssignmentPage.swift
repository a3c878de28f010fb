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
