import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Takes the photos of apps that have no keys (N5).
package struct PhotoUploads {
  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let locks: StoreLocks
  let environment: Environment

  /// How many bytes of photos a report can have. It fails unless the account can add to it.
  package func photoCap(ofReport typed: String, for account: Account) throws -> Int {
    try store.read { db in try uploadTarget(typed, account, db).form.photos.maxBytes }
  }

  /// Adds a photo to an accepted report, with no new revision. Adding it again changes nothing.
  package func add(_ upload: PhotoUpload, toReport typed: String, from account: Account) throws -> (
    photo: Photo, cursor: String
  ) {
    guard upload.content.size > 0 else {
      throw SatchelError(.photoUnreadable, "The photo is empty.", hint: "Take it again.")
    }
    return try locks.transferring {
      try photos.withBatch { batch in
        let photo = Photo(
          sha256: try batch.stage(upload.content), size: upload.content.size,
          mediaType: try MediaType.of(upload.content).name, name: upload.name.abridged(to: 255),
          field: upload.field,
          caption: upload.caption)
        return try store.write { db in
          let ledger = try Ledger(db, environment)
          let (id, head, form) = try uploadTarget(typed, account, db)
          try refuseIfRevoked(upload.deviceID, sending: id, account, db)
          let sizes = PhotoSizes(db: db, photos: photos, account: account.name)
          let present = try sizes.corrected(db.allPhotos(of: head))
          let known = present.first { $0.sha256 == photo.sha256 }
          if known == nil {
            try form.checkLabels(field: photo.field, caption: photo.caption)
            try form.photos.refuseIfOverCap(photo.name, size: photo.size, beside: present)
            try Limit.photosInReport.check(present.count + 1)
          }
          try batch.commit()
          try Holdings(db: db, ledger: ledger).hold(photo.sha256, for: account.name)
          if known == nil {
            try record(
              UploadRecord(
                depotID: identity.id, account: account.name, reportID: id, photo: photo,
                time: ledger.time), db, ledger)
          }
          return (known ?? photo, try db.cursor(at: ledger.length))
        }
      }
    }
  }

  private func record(_ record: UploadRecord, _ db: DepotWriteTransaction, _ ledger: Ledger) throws
  {
    let line = ledger.salted(record.json)
    let entry = try ledger.appendToReport(
      .upload(record.reportID, photo: record.photo.sha256, uploadHash: Digest(of: line)))
    try db.insert(
      record,
      signed: SignedLine(line: line, signature: identity.keys.signing.sign(line, as: .upload)),
      entry: entry)
  }

  private func uploadTarget(_ typed: String, _ account: Account, _ db: DepotReadTransaction) throws
    -> (
      id: ReportID, head: ReportOperation, form: Form
    )
  {
    // Another account's report is not told apart from one that does not exist.
    guard let id = ReportID(typed.lowercased()), try db.owner(of: id) == account.name else {
      throw SatchelError(
        .notFound, "There is no such report.", hint: "Use the serverId that came with its verdict.")
    }
    guard let entry = try db.history(of: id, account: account.name).head,
      case let head = try db.operation(of: entry).operation()
    else {
      throw SatchelError(
        .wrongState, "The report is not accepted.",
        hint: "Keep the photo, and send it once the report is.")
    }
    return (id, head, try db.catalog().form(withHash: head.formHash))
  }

  /// An upload shows at once, with no verdict that could hold it back for a person.
  private func refuseIfRevoked(
    _ named: String?, sending report: ReportID, _ account: Account, _ db: DepotReadTransaction
  )
    throws
  {
    let senders = try db.history(of: report, account: account.name).entries.compactMap {
      try db.device($0.deviceID)
    }
    let device =
      try named.map { try db.device(PartyID(keyless: $0, of: account.name)) }
      ?? senders.last(where: \.isKeyless)
    guard account.isRevoked || device?.isRevoked == true else { return }
    throw SatchelError(
      .accessRevoked,
      "The depot has revoked this \(account.isRevoked ? "account" : "device"), so the photo was not stored.",
      hint: "Keep the photo, and ask the depot what to do next.")
  }
}
