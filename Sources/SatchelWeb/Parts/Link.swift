import SatchelHTTP

/// A relative address with its query escaped. A nil value is left out.
func link(_ page: String, _ query: KeyValuePairs<String, (any CustomStringConvertible)?> = [:])
  -> String
{
  let pairs = query.compactMap { name, value in
    value.map { "\(name)=\(URLCoding.encode($0.description))" }
  }
  return pairs.isEmpty ? page : "\(page)?\(pairs.joined(separator: "&"))"
}
