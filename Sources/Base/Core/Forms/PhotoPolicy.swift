/// What a form asks of its reports' photos (D5, D6).
package struct PhotoPolicy: Sendable {
  /// For all the photos of one report together.
  package let maxBytes: Int
  package let maxEdge: Int
  package let quality: Int
  package let keepsOriginals: Bool
  /// The photos that are wanted. None is ever required.
  package let slots: [(name: String, title: String)]

  init(_ json: JSONValue) throws {
    maxBytes = try json.optional("maxBytes") ?? 25_000_000
    maxEdge = try json.optional("maxEdge") ?? 2048
    quality = try json.optional("quality") ?? 80
    keepsOriginals = try json.optional("original") ?? false
    slots = try (json.optional("slots") ?? JSONObject()).members.map { ($0, try String(json: $1)) }
    guard (1...100).contains(quality), maxEdge >= 16 else {
      throw SatchelError.invalid(tr("quality must be 1 to 100, and maxEdge at least 16."))
    }
  }

  /// Whether one report may have these photos, and `more` bytes of another (D6, V8).
  package func allows(_ photos: [Photo], and more: Int = 0) -> Bool {
    // Nobody can make a phone take a smaller photo once its form is finalized.
    photos.totalBytes + more <= maxBytes || photos.contains(where: \.isSubmission)
  }

  /// Fails if one more photo would take the report's photos past their cap (D6).
  package func refuseIfOverCap(_ name: String, size: Int, beside others: [Photo]) throws {
    guard !allows(others, and: size) else { return }
    let used = others.totalBytes
    throw SatchelError(
      .photoLimit,
      tr(
        "\(name) was not attached: its \(size.asByteSize) would pass the cap of \(maxBytes.asByteSize) (\(maxBytes) bytes) for one report, of which \(used.asByteSize) is used."
      ),
      hint: tr("Use a smaller photo, or leave another out. The report stands without it."))
  }
}
