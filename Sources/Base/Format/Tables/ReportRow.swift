import SatchelCore
import SatchelPlatform

/// One report's head, as a table shows it.
package struct ReportRow: Sendable {
  package struct File: Sendable {
    package let photo: Photo
    /// From the table's folder. Nil if the store lacks it.
    package let path: String?

    package init(_ photo: Photo, at path: String?) {
      self.photo = photo
      self.path = path
    }
  }

  /// What the depot knows of it, beside what is signed.
  package struct Standing: Sendable {
    package let account: String
    package let revision: Int
    /// The depot's times for its first operation and for its head.
    package let received: Timestamp
    package let revised: Timestamp
    package let review: ReviewState

    package init(
      account: String, revision: Int, received: Timestamp, revised: Timestamp, review: ReviewState
    ) {
      self.account = account
      self.revision = revision
      self.received = received
      self.revised = revised
      self.review = review
    }
  }

  package let head: ReportOperation
  package let standing: Standing
  package let origin: ReportOrigin
  package let answers: MigratedAnswers
  package let files: [File]
  /// As the plan now has it.
  package var assignment: Assignment?
  /// Its depot's name, in an archive's table.
  package var depot: String?

  // Each of these is there only if it is wanted.
  package var flags: [FieldFault] = []
  /// Its answers with labels in place of the choices' names.
  package var labelled: JSONValue?
  package var table = TableRow()

  package init(
    head: ReportOperation, standing: Standing, origin: ReportOrigin, answers: MigratedAnswers,
    files: [File]
  ) {
    self.head = head
    self.standing = standing
    self.origin = origin
    self.answers = answers
    self.files = files
  }

  package var id: ReportID { head.reportID }

  /// Those that have not arrived, and those that never left their phone.
  package var missingFileCount: Int {
    files.count { $0.path == nil } + head.absentFiles(beside: files.map(\.photo)).count
  }

  /// Its answers in a layout's columns. A question that takes a file has the file's name.
  ///
  /// - Parameter withPaths: Whether to show where that file is written, in place of its name.
  package func filling(_ layout: TableLayout, by outline: FormOutline, withPaths: Bool) -> TableRow
  {
    var given = answers.payload
    var shown = labelled ?? given
    func put(_ name: String, shownAs path: String, at place: [String]) {
      given = given.putting(.string(name), at: place[...])
      shown = shown.putting(.string(path), at: place[...])
    }

    for (place, files) in filesByQuestion(in: outline) {
      let name =
        given.value(at: place)?.plainText ?? files.map(\.photo.name).joined(separator: "; ")
      let paths = withPaths ? files.compactMap(\.path) : []
      put(name, shownAs: paths.isEmpty ? name : paths.joined(separator: "; "), at: place)
    }
    // An older form works its ID out, and so has a column for it.
    if outline.root["meta"]?["instanceID"]?.kind.holdsAnswers == true, head.isFromPhone,
      given["meta"]?["instanceID"] == nil, let id = head.submission?.instanceID ?? origin.instanceID
    {
      put(id, shownAs: id, at: ["meta", "instanceID"])
    }
    return TableRow(
      given: given, shown: shown, leftBehind: answers.leftBehind, moves: outline.moves, in: layout)
  }

  private func filesByQuestion(in outline: FormOutline) -> [(place: [String], files: [File])] {
    let byField = Dictionary(grouping: files) { file in
      if let field = file.photo.field { return field }
      if file.photo.isAuditLog { return "meta.audit" }
      // Sound that a phone has recorded in the background has no field either.
      let recording = outline.root.children.first { $0.kind == .file && !$0.isAsked }
      return head.isFromPhone && ["m4a", "amr"].contains(Path(file.photo.name).fileExtension)
        ? recording?.key ?? "" : ""
    }
    return byField.sorted { $0.key < $1.key }.compactMap { field, files in
      guard let (item, place) = outline.root.place(named: field[...]), item.kind == .file else {
        return nil
      }
      // A photo must not bring back an entry that is gone, nor take the place of a group.
      let entry = place.lastIndex { Int(digits: $0.utf8) != nil }.map { Array(place[...$0]) } ?? []
      let answer = answers.payload.value(at: place)
      guard answers.payload.value(at: entry)?.object != nil, answer == nil || answer?.string != nil
      else { return nil }
      let named = files.filter { $0.photo.name == answer?.string }
      return (place, named.isEmpty ? files : named.suffix(1))
    }
  }
}

/// A report that an earlier table may have had, and that no longer counts.
package struct GoneReport: Sendable {
  package enum Cause: String, Sendable, JSONConvertible { case void, erased }

  package let id: ReportID
  package let cause: Cause
  package let depot: String?

  package init(_ id: ReportID, _ cause: Cause, at depot: String? = nil) {
    self.id = id
    self.cause = cause
    self.depot = depot
  }
}

extension [FieldFault] {
  /// Flags as a table has them. Nil for none.
  package var inOneCell: String? {
    isEmpty ? nil : map(\.description).joined(separator: "; ").abridged(to: 2000)
  }
}
