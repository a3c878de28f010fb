import SatchelCore
import SatchelCrypto
import SatchelFormat

/// A photo from an app with no keys.
package struct PhotoUpload {
  package let content: any ByteSource
  package let name: String
  package var field: String?
  package var caption: String?
  /// By default, the device that last sent the report.
  package var deviceID: String?

  package init(_ content: any ByteSource, name: String) {
    self.content = content
    self.name = name
  }
}

extension DepotEngine {
  /// How many bytes of photos a report can have. It fails unless the account can add to it.
  package func photoCap(ofReport typed: String, for account: Account) throws -> Int {
    try store.read { try uploadTarget(typed, account).form.photos.maxBytes }
  }

  /// Adds a photo to an accepted report, with no new revision. Adding it again changes nothing.
  package func add(_ upload: PhotoUpload, toReport typed: String, from account: Account) throws -> (
    photo: Photo, cursor: String
  ) {
    guard upload.content.size > 0 else {
      throw SatchelError(.photoUnreadable, "The photo is empty.", hint: "Take it again.")
    }
    return try store.base.transferring {
      try photos.withBatch { batch in
        let photo = Photo(
          sha256: try batch.stage(upload.content), size: upload.content.size,
          mediaType: try MediaType.of(upload.content).name, name: upload.name.abridged(to: 255),
          field: upload.field,
          caption: upload.caption)
        return try store.change { ledger in
          let (id, head, form) = try uploadTarget(typed, account)
          try refuseIfRevoked(upload.deviceID, sending: id, account)
          let sizes = PhotoSizes(store: store, photos: photos, account: account.name)
          let present = try sizes.corrected(allPhotos(of: head))
          let known = present.first { $0.sha256 == photo.sha256 }
          if known == nil {
            try form.checkLabels(field: photo.field, caption: photo.caption)
            try form.photos.refuseIfOverCap(photo.name, size: photo.size, beside: present)
            try Limit.photosInReport.check(present.count + 1)
          }
          try batch.commit()
          try store.hold(photo.sha256, for: account.name, ledger)
          if known == nil {
            try record(
              UploadRecord(
                depotID: self.id, account: account.name, reportID: id, photo: photo,
                time: ledger.time), ledger)
          }
          return (known ?? photo, try store.cursor(at: ledger.length))
        }
      }
    }
  }

  private func record(_ record: UploadRecord, _ ledger: Ledger) throws {
    let line = record.json.line
    let entry = try ledger.append(
      .upload,
      ["reportId": record.reportID, "sha256": record.photo.sha256, "uploadHash": Digest(of: line)])
    try store.insert(
      record, signed: SignedLine(line: line, signature: keys.signing.sign(line, as: .upload)),
      entry: entry)
  }

  private func uploadTarget(_ typed: String, _ account: Account) throws -> (
    id: ReportID, head: ReportOperation, form: Form
  ) {
    // Another account's report is not told apart from one that does not exist.
    guard let id = ReportID(typed.lowercased()), try store.owner(of: id) == account.name else {
      throw SatchelError(
        .notFound, "There is no such report.", hint: "Use the serverId that came with its verdict.")
    }
    guard let entry = try store.history(of: id, account: account.name).head,
      case let head = try store.operation(of: entry).operation()
    else {
      throw SatchelError(
        .wrongState, "The report is not accepted.",
        hint: "Keep the photo, and send it once the report is.")
    }
    return (id, head, try store.catalog().form(withHash: head.formHash))
  }

  /// An upload shows at once, with no verdict that could hold it back for a person.
  private func refuseIfRevoked(_ named: String?, sending report: ReportID, _ account: Account)
    throws
  {
    let senders = try store.history(of: report, account: account.name).entries.compactMap {
      try store.device($0.deviceID)
    }
    let device =
      try named.map { try store.device(PartyID(keyless: $0, of: account.name)) }
      ?? senders.last(where: \.isKeyless)
    guard account.isRevoked || device?.isRevoked == true else { return }
    throw SatchelError(
      .accessRevoked,
      "The depot has revoked this \(account.isRevoked ? "account" : "device"), so the photo was not stored.",
      hint: "Keep the photo, and ask the depot what to do next.")
  }
}
