import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Imports the shipments on sticks, depot by depot, and answers each depot with a receipt (H4, H5).
package struct ArchiveImporter {
  private struct Planned {
    var file: ArchivedFile
    let positions: Range<Int>

    var place: (Int, Int) { (positions.lowerBound, positions.upperBound) }
  }

  let store: ArchiveStore
  let files: ArchiveFiles
  let keys: KeyPair
  let tools: MediaTools
  let locks: StoreLocks

  private var environment: Environment { tools.environment }
  private var inbox: Inbox {
    Inbox(
      of: .shipment, for: keys.signing.publicKey.partyID, identities: keys.identities, tools: tools)
  }

  /// - Parameter receiptPlace: By default each receipt goes beside its shipments.
  package func importShipments(under paths: [Path], receiptsTo receiptPlace: Path? = nil) throws
    -> ArchiveImportResult
  {
    // Taking this lock clears away the scratch files that killed importers have left.
    try locks.transferring {}
    if let receiptPlace, !environment.files.isFolder(receiptPlace) {
      throw Medium.missing(receiptPlace)
    }
    var result = ArchiveImportResult(warnings: try store.database.warnings())
    let finds = try Medium.find([.shipment], under: paths, environment) {
      result.warnings.append($0)
    }
    let planned = try plan(finds, &result)
    let byDepot = Dictionary(grouping: planned, by: \.file.depotID)
    for case (let id?, let shipments) in byDepot.sorted(by: {
      $0.value[0].file.path < $1.value[0].file.path
    }) {
      try store.holding(id) { depot in
        let intake = DepotIntake(of: depot, store: store, files: files, environment)
        let (taken, recipient) = try importAll(shipments, by: intake)
        result.files += taken
        result.warnings += try intake.finish()
        guard let recipient else { return }
        let plan = try store.read { try RefillPlan(for: intake.depot, after: intake.latest, $0) }
        let earlier = result.receipts.count
        try ArchiveReceiptWriter(
          store: store, keys: keys, tools: tools, lostEntries: plan.entryCount
        )
        .answer(taken, of: intake.depot, at: recipient, on: receiptPlace, &result)
        try RefillWriter(
          store: store, photos: files.of(id), keys: keys, tools: tools, depot: intake.depot,
          answered: taken.filter(\.isAnswered).map(\.path)
        )
        .write(plan, to: result.receipts[earlier...].map(\.folder), &result)
      }
    }
    for depot in try store.read({ db in try db.depots().filter(db.owesErasure) })
    where byDepot[depot.id] == nil {
      result.warnings += try store.holding(depot.id) {
        try DepotIntake(of: $0, store: store, files: files, environment).finish()
      }
    }
    return result
  }

  /// Opens each file just far enough to know whose it is.
  private func plan(_ finds: [Medium.Find], _ result: inout ArchiveImportResult) throws -> [Planned]
  {
    var senders: [Path: PartyID] = [:]
    let (planned, refusals) = try inbox.open(finds) { opened, find in
      let shipment = try Shipment(opened)
      senders[find.path] = shipment.keys.id
      var file = ArchivedFile(path: find.path, medium: find.medium)
      file.depotID = shipment.keys.id
      file.depotName = try DepotAdmission(store: store).depot(signing: shipment.keys).name
      return Planned(file: file, positions: shipment.positions)
    }
    for refusal in refusals {
      var file = ArchivedFile(path: refusal.find.path, medium: refusal.find.medium)
      file.depotID = senders[file.path]
      file.problem = refusal.error
      result.files.append(file)
    }
    return planned.sorted { $0.place < $1.place }
  }

  /// Also returns whom to encrypt the receipt to, unless no file could be opened after all.
  private func importAll(_ shipments: [Planned], by intake: DepotIntake) throws -> (
    [ArchivedFile], AgeRecipient?
  ) {
    var taken: [ArchivedFile] = []
    var recipient: AgeRecipient?
    for var file in shipments.map(\.file) {
      do {
        let shipment = try Shipment(inbox.open(file.path))
        // Asked again, since the file may have changed, or the depot been revoked, meanwhile.
        guard shipment.keys.id == intake.depot.id else {
          throw SatchelError.damaged("It changed while it was being read.")
        }
        try intake.follow(shipment.keys)
        recipient = shipment.header.recipient
        try intake.record(shipment, noting: &file)
      } catch let error as SatchelError where error.refusesOneFile {
        file.problem = error
      }
      taken.append(file)
    }
    return (taken, recipient)
  }

}
