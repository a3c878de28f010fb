import SatchelCore
import SatchelFormat

/// All that a store has for one report's row. Nothing in it is parsed yet, so that any thread can.
package struct RowSource: Sendable {
  package typealias File = (photo: Photo, isHeld: Bool)

  package let id: ReportID
  package let standing: ReportRow.Standing
  package let head: StoredLine
  /// Its other operations.
  package var others: [StoredLine] = []
  /// The files that its operations name, and that have not come.
  package var missing = Set<Digest>()
  /// The files that came later, from an app or with a duplicate. It is given all the report's operations.
  package var furtherFiles: @Sendable ([ReportOperation]) -> [File] = { _ in [] }
  /// Finds its row of the plan, as that now is.
  package var assignment: @Sendable (_ id: String) -> Assignment? = { _ in nil }
  package var keptFlags: KeptFlags?

  package init(_ id: ReportID, _ standing: ReportRow.Standing, head: StoredLine) {
    self.id = id
    self.standing = standing
    self.head = head
  }

  /// Fails if its head is damaged.
  ///
  /// - Parameter place: Says where its photos are written.
  package func row(_ catalog: FormCatalog, place: PhotoPlace = PhotoPlace()) throws -> ReportRow {
    let operation = try ReportOperation(line: head.checked(as: tr("the report \(id)")))
    var earlier: [Digest: ReportOperation] = [:]
    for line in others {
      guard let hash = line.hash else { continue }
      earlier[hash] = try? ReportOperation(line: line.checked(as: ""))
    }

    var files: [File] = operation.photos.withoutSubmission.map {
      ($0, !missing.contains($0.sha256))
    }
    for further in furtherFiles([operation] + earlier.values) {
      let same = files.indices.filter { files[$0].photo.sha256 == further.photo.sha256 }
      if same.isEmpty { files.append(further) }
      // The first device may be lost before it has delivered the photo.
      for index in same where further.isHeld { files[index].isHeld = true }
    }
    var row = ReportRow(
      head: operation, standing: standing,
      origin: ReportOrigin(of: operation, among: earlier, catalog),
      answers: try catalog.migratedAnswers(of: operation), files: place.naming(files, of: id))
    row.assignment = operation.assignmentID.flatMap(assignment)
    return row
  }
}

/// Where a table's photos are, as its rows point to them.
package struct PhotoPlace: Sendable {
  /// Their folder from the table's, with its slash.
  var prefix = ""
  /// No row may point to these.
  var damaged = Set<Digest>()

  package init() {}

  fileprivate func naming(_ files: [RowSource.File], of report: ReportID) -> [ReportRow.File] {
    var names = SafeNames()
    return files.map { photo, isHeld in
      // The hash keeps a later revision's photo from taking a name that an earlier table points to.
      let stem = "\(SafeNames.stem(from: photo.stem).prefix(39))-\(photo.sha256.short)"
      let name = names.make(
        from: stem,
        fileExtension: MediaType.named(photo.mediaType).fileExtension(forFileNamed: photo.name))
      let isThere = isHeld && !damaged.contains(photo.sha256)
      return ReportRow.File(photo, at: isThere ? "\(prefix)\(report)/\(name)" : nil)
    }
  }
}
