import SatchelCore

extension SQLReader {
  /// The one ID in a table's `id` column that a person means: whole, or its end or its start.
  package func resolve<Subject>(
    _ typed: String, in table: String, noun: String, listedIn listing: Remedy.Listing
  ) throws
    -> Identifier<Subject>
  {
    let text = typed.withPlainDigits.lowercased()
    let digits = text.filter { $0 != "-" }.uppercased()
    var matches: [Identifier<Subject>] = []
    if let id = Identifier<Subject>(text) {
      matches = try all("SELECT id FROM \(table) WHERE id = ?", id) { try $0.get("id") }
    } else if digits.count == 8, let end = Hex.decode(digits.lowercased()) {
      matches = try all("SELECT id FROM \(table) WHERE substr(id, 13) = ? LIMIT 5", end) {
        try $0.get("id")
      }
    }
    if matches.isEmpty, (4..<32).contains(digits.count), digits.allSatisfy(\.isHexDigit) {
      matches = try all(
        "SELECT id FROM \(table) WHERE hex(id) GLOB ?1 || '*' OR hex(id) GLOB '*' || ?1 LIMIT 5",
        digits
      ) {
        try $0.get("id")
      }
    }
    guard let match = matches.first else {
      throw SatchelError(
        .notFound, tr("There is no \(noun) \(typed)."), remedy: .seeList(listing))
    }
    guard matches.count == 1 else {
      throw SatchelError(
        .ambiguousID, tr("\(typed) fits more than one \(noun)."),
        hint: tr("Give the whole ID: \(matches.map(\.description).joined(separator: ", "))."))
    }
    return match
  }
}
