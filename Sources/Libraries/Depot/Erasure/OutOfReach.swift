import SatchelCore
import SatchelCrypto
import SatchelFormat

/// A place where an erased report may still be.
package struct OutOfReach: Sendable, Hashable, JSONRepresentable {
  package enum Kind: String, Sendable, JSONConvertible {
    case package, backup, device, app, phone, server, stick, waiting, table, plan,
      archive, report
  }

  package let kind: Kind
  package let message: String
  package private(set) var deviceID: PartyID?
  package private(set) var reportID: ReportID?

  package var json: JSONValue {
    .sparse(["kind": kind, "deviceId": deviceID, "reportId": reportID, "message": message])
  }

  static func all(after erasure: KeptErasure, _ db: DepotReadTransaction) throws -> [Self] {
    var places = try copies(holding: erasure, db)
    places += try db.devices(of: erasure.account).compactMap { device($0, after: erasure) }
    let archives = try db.archives()
    places += archives.filter { $0.state.confirmed > erasure.arrived }.map { archive in
      Self(
        kind: .backup,
        message: tr(
          "The backups of the head office “\(archive.keys.name)”, and its database server's log."))
    }
    for archive in archives
    where archive.state.confirmed <= erasure.entry || archive.state.isKeptApart
      || archive.state.owesErasure
    {
      let message = tr(
        "The head office “\(archive.keys.name)”, which erases it with the next shipment, and sticks with earlier shipments."
      )
      let condition =
        archive.state.isKeptApart
        ? tr("A person there must first accept this depot's history.") : nil
      places.append(Self(kind: .archive, message: message.followed(by: condition)))
    }
    let notice = try erasure.notice()
    if !notice.instances.isEmpty {
      places.append(
        Self(kind: .phone, message: tr("The phone that it was filled in on. Delete it there.")))
    }
    if try db.hasForwarded(notice.reportID, to: nil)
      || notice.photos.contains(where: db.hasForwarded(submission:))
    {
      places.append(Self(kind: .server, message: tr("The ODK server that it was forwarded to.")))
    }
    places.append(
      Self(
        kind: .stick,
        message: tr(
          "Sticks with old bundles or receipts, which the depot's or a device's keys still open. Wipe them."
        )))
    if try db.waitingBundles().contains(where: { $0.account.folded == erasure.account.folded }) {
      places.append(
        Self(
          kind: .waiting,
          message: tr("Bundles from unknown devices that wait here. Approve or discard them.")))
    }
    places.append(
      Self(kind: .table, message: tr("Tables and photos that were exported or printed.")))
    return places
  }

  /// Where the values of these rows of entity lists can still be.
  static func all(holding rows: [EntityChange], _ db: DepotReadTransaction) throws -> [Self] {
    guard !rows.isEmpty else { return [] }
    let reports = try EntityReader(db).reports(touching: rows).map {
      Self(
        kind: .report,
        message: tr(
          "The answers of the report \($0.short), which is about the same row of a list."),
        reportID: $0)
    }
    return reports + [
      Self(
        kind: .phone,
        message: tr("Phones that have the list, until they next fetch it from an updated laptop."))
    ]
  }

  static var copiesOfLists: [Self] {
    let files = tr("Spreadsheets of the list, and sticks with old receipts or invites.")
    return otherStores + [Self(kind: .table, message: files)]
  }

  package static var copiesOfPlan: [Self] { otherStores + [planFiles] }

  private static var otherStores: [Self] {
    [
      Self(kind: .backup, message: tr("Backups. Back up over each.")),
      Self(
        kind: .device,
        message: tr("Devices and head offices, until their next receipt or shipment.")),
    ]
  }

  static func neededRow(_ id: String) -> Self {
    Self(kind: .plan, message: tr("The plan's row \(id), which another report needs."))
  }

  static var planFiles: Self {
    Self(
      kind: .plan,
      message: tr("The spreadsheet that the plan was loaded from, and invites that have its row."))
  }

  private static func copies(holding erasure: KeptErasure, _ db: DepotReadTransaction) throws
    -> [Self]
  {
    let packages = try db.packages(holding: erasure).map { name, time, isCertain -> String in
      guard let name, let time else {
        return tr("Any evidence package that an earlier Satchel made of it.")
      }
      return isCertain
        ? tr("The evidence package \(name), made \(time.readable).")
        : tr("Perhaps the evidence package \(name), made \(time.readable).")
    }
    let backups =
      try db.backups(holding: erasure).map {
        tr("The backup in \($0.path), made \($0.time.readable). Back up over it.")
      } + [
        tr(
          "Any other backup or copy of the depot. Restoring one brings the report back, until its device returns the notice of this erasure."
        )
      ]
    return packages.map { Self(kind: .package, message: $0) }
      + backups.map { Self(kind: .backup, message: $0) }
  }

  private static func device(_ device: EnrolledDevice, after erasure: KeptErasure) -> Self? {
    guard device.contact.erasuresConfirmed <= erasure.entry else { return nil }
    let (id, account) = (device.id, device.account)
    if let name = device.keylessName {
      return Self(
        kind: .app,
        message: tr("The app \(name) of \(account), which has no keys and cannot be told."),
        deviceID: id)
    }
    let message = tr(
      "The device \(id.short) of \(account), which has not yet confirmed. It erases it with its next receipt."
    )
    let condition = device.needsUpdate ? tr("Satchel must first be updated on it.") : nil
    return Self(kind: .device, message: message.followed(by: condition), deviceID: id)
  }
}
