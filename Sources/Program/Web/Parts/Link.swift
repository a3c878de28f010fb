import SatchelApp
import SatchelHTTP

typealias LinkQuery = KeyValuePairs<String, (any CustomStringConvertible)?>

/// A relative address with its query escaped. A nil value is left out.
func link(_ page: String, _ query: LinkQuery = [:]) -> String {
  link(page, keeping: [], changing: query)
}

/// The same, with those of `fields` that are filled in and that `query` does not name.
func link(
  _ page: String, keeping fields: [(name: String, value: String)], changing query: LinkQuery
) -> String {
  let kept = fields.filter { field in
    !field.value.isEmpty && !query.contains { $0.key == field.name }
  }
  let given = query.compactMap { name, value in value.map { (name, $0.description) } }
  let pairs = (kept + given).map { "\(URLCoding.encode($0))=\(URLCoding.encode($1))" }
  return pairs.isEmpty ? page : "\(page)?\(pairs.joined(separator: "&"))"
}

extension Request {
  /// This page again.
  func link(changing query: LinkQuery) -> String {
    SatchelWeb.link(page.isEmpty ? "./" : page, keeping: parameters, changing: query)
  }
}
