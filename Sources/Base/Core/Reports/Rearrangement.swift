/// How a report's entries have moved between two sets of its answers, and its files with them.
package struct Rearrangement {
  /// The earlier answers, with each entry where it now stands. One that is new is null.
  package private(set) var earlier = JSONValue.null
  /// The files that still have a place, each under its question.
  private(set) var placed: [Photo] = []
  /// The files of entries that cannot be told from others.
  private(set) var doubtful: [Photo] = []

  private let payload: JSONValue
  private let fileNames: Set<JSONValue>
  /// For the name of each earlier entry, its present one. Empty if it has gone, and nil if in doubt.
  private var moves: [String: String?] = [:]

  package init(of content: ReportContent, to payload: JSONValue) {
    self.payload = payload
    // Two cameras can give one name, and a name that is used twice tells nothing.
    let namesakes = Dictionary(grouping: content.photos, by: \.name)
    fileNames = Set(namesakes.filter { $1.count == 1 }.keys.map(\.json))
    earlier = align(content.payload, at: [], with: payload, at: [])
    for photo in content.photos { follow(photo) }
  }

  /// The new answers with their files. Fails if a file could be that of more than one entry.
  package func content() throws -> ReportContent {
    guard doubtful.isEmpty else {
      throw SatchelError(
        .reportRejected,
        tr("It is not certain which entries these files now belong to. Nothing was saved."),
        hint: tr("Remove, add or move entries in one step, and change their answers in another."),
        faults: doubtful.map { FieldFault($0.field ?? "", $0.name) })
    }
    return ReportContent(payload: payload, photos: placed)
  }

  private mutating func align(
    _ old: JSONValue, at oldPlace: [String], with new: JSONValue?, at newPlace: [String]
  ) -> JSONValue {
    guard old != new || oldPlace != newPlace else { return old }
    if let members = old.object?.members {
      let aligned = members.map { key, value in
        (key, align(value, at: oldPlace + [key], with: new?[key], at: newPlace + [key]))
      }
      return .object(JSONObject(unique: aligned))
    }
    guard let entries = old.array, entries.contains(where: { $0.object != nil }) else { return old }
    let newEntries = new?.array ?? []
    let match = EntryMatch(from: entries, to: newEntries, fileNames: fileNames)
    func name(_ list: [String], _ position: Int) -> String {
      (list + [String(position)]).joined(separator: ".")
    }
    for origin in entries.indices { moves[name(oldPlace, origin)] = "" }
    let aligned = match.origins.enumerated().map { position, origin -> JSONValue in
      guard let origin else { return .null }
      moves[name(oldPlace, origin)] = name(newPlace, position)
      return align(
        entries[origin], at: oldPlace + [String(origin)], with: newEntries[position],
        at: newPlace + [String(position)])
    }
    for origin in match.doubtful { moves.updateValue(nil, forKey: name(oldPlace, origin)) }
    return .array(aligned)
  }

  private mutating func follow(_ photo: Photo) {
    let field = photo.field ?? ""
    let entries = field.indices.filter { field[$0] == "." }.map { String(field[..<$0]) }
    var moved = photo
    // From the outermost entry that it is in, to the innermost.
    for entry in entries {
      guard let move = moves[entry] else { continue }
      guard let name = move else { return doubtful.append(photo) }
      guard !name.isEmpty else { return }
      moved.field = name + field.dropFirst(entry.count)
    }
    placed.append(moved)
  }
}

extension ReportContent {
  /// Answers that were merged from this version and another, with the files of both that belong.
  ///
  /// - Parameter seen: The other's files that this one's author knew of, and may have taken out.
  package func merging(_ other: ReportContent, seen: Set<Digest>, as payload: JSONValue) -> Self {
    let own = Rearrangement(of: self, to: payload)
    let others = Rearrangement(of: other, to: payload)
    var photos = own.placed
    func lacks(_ photo: Photo) -> Bool { !photos.contains { $0.sha256 == photo.sha256 } }
    let unplaced = Set(own.doubtful.map(\.sha256))
    for photo in others.placed where lacks(photo) {
      let place = photo.field?.split(separator: ".").map(String.init) ?? []
      let isNamed = payload.value(at: place) == photo.name.json
      if isNamed || !seen.contains(photo.sha256) || unplaced.contains(photo.sha256) {
        photos.append(photo)
      }
    }
    // A merge is never refused for a file. One whose entry is in doubt stays, under no question.
    for var photo in own.doubtful + others.doubtful.filter({ !seen.contains($0.sha256) })
    where lacks(photo) {
      photo.field = nil
      photos.append(photo)
    }
    return Self(payload: payload, photos: photos)
  }
}
