/// What one version of a report says.
package struct ReportContent: Sendable {
  package let payload: JSONValue
  package let photos: [Photo]

  package init(payload: JSONValue, photos: [Photo]) {
    self.payload = payload
    self.photos = photos
  }

  /// Without one entry of a repeat. Its photos go with it, and those of later entries move up.
  package func removingEntry(at place: [String]) -> Self {
    guard let removed = place.last.flatMap({ Int($0) }), payload.value(at: place) != nil else {
      return self
    }
    let prefix = place.dropLast().joined(separator: ".") + "."
    let kept = photos.compactMap { photo -> Photo? in
      guard let field = photo.field, field.hasPrefix(prefix) else { return photo }
      let rest = field.dropFirst(prefix.count)
      let digits = rest.prefix { $0 != "." }
      guard let position = Int(digits), position >= removed else { return photo }
      var moved = photo
      moved.field = "\(prefix)\(position - 1)\(rest.dropFirst(digits.count))"
      return position == removed ? nil : moved
    }
    return Self(payload: payload.putting(nil, at: place[...]), photos: kept)
  }

  var fields: [([String], JSONValue)] { payload.leaves() + photoList }

  /// Its photos, as one more field.
  var photoList: [([String], JSONValue)] {
    let list = photos.withoutSubmission.map { "\($0.name) (\($0.sha256.short))" }
    return list.isEmpty ? [] : [([Comparison.photosField], list.json)]
  }
}
