import SatchelCore
import SatchelPlatform

/// Puts photos and other files onto drafts, and takes them off.
package struct Attachments {
  let store: DeviceStore
  let intake: PhotoIntake
  let unusedPhotos: UnusedPhotos

  /// Attaches all of the files or none.
  package func attach(_ new: [NewPhoto], to id: ReportID) throws -> AttachResult {
    try store.write { db in
      var photos: [Photo] = []
      var warnings: [Warning] = []
      try db.editDraft(of: id) { draft, report in
        let logic = db.logic(of: try db.catalog().entry(withHash: draft.formHash))
        let uploads = try db.uploads(to: report.number)
        warnings = try intake.withBatch(db) {
          try $0.attach(new, to: &draft, logic: logic, beside: uploads, isShowingProgress: true)
        }
        photos = draft.photos.withoutSubmission
      }
      return AttachResult(photos: photos, warnings: warnings)
    }
  }

  /// Takes one entry off a draft, and leaves any other of the same file.
  package func detach(_ photo: Photo, from id: ReportID) throws {
    try editDraft(of: id) { draft, form in
      guard draft.photos.contains(photo) else {
        throw SatchelError(
          .notFound, tr("The draft has no such photo."), hint: tr("Look at the report again."))
      }
      draft.remove([photo], on: form)
    }
    try unusedPhotos.remove()
  }

  /// Takes a photo off a draft, by its name or by the start of its hash.
  package func detach(_ typed: String, from id: ReportID) throws -> [Photo] {
    var removed: [Photo] = []
    try editDraft(of: id) { draft, form in
      let photos = draft.photos.withoutSubmission
      removed = photos.filter { $0.name == Path(typed).name }
      if removed.isEmpty, typed.count >= 4 {
        removed = photos.filter { $0.sha256.description.hasPrefix(typed.lowercased()) }
      }
      let list = (removed.isEmpty ? photos : removed).map {
        "\($0.sha256.short) (\($0.name))"
      }.joined(separator: ", ")
      guard !removed.isEmpty else {
        throw SatchelError(
          .notFound, tr("The draft has no photo \(typed)."),
          hint: list.isEmpty ? tr("It has no photos.") : tr("It has: \(list)."))
      }
      guard Set(removed.map(\.sha256)).count == 1 else {
        throw SatchelError(
          .ambiguousID, tr("\(typed) fits more than one photo."),
          hint: tr("Give its hash: \(list)."))
      }
      draft.remove(removed, on: form)
    }
    try unusedPhotos.remove()
    return removed
  }

  private func editDraft(of id: ReportID, _ change: (inout Draft, Form) throws -> Void) throws {
    try store.write { db in
      try db.editDraft(of: id) { draft, _ in
        try change(&draft, db.catalog().form(withHash: draft.formHash))
      }
    }
  }

}
