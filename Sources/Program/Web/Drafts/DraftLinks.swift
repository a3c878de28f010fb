/// The addresses of one draft's pages and buttons.
struct DraftLinks {
  /// What each page's name starts with.
  let prefix: String
  let id: String

  func callAsFunction(
    _ page: String, _ query: LinkQuery = [:]
  ) -> String {
    let rest = link("", query).dropFirst()
    return link(prefix + page, ["id": id]) + (rest.isEmpty ? "" : "&\(rest)")
  }
}
