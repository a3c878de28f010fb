import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Checks a device's store. It holds the transfer lock throughout, so exports wait for it. Edits do not.
package struct DeviceChecker {
  let store: DeviceStore
  let identity: DeviceIdentity
  let photos: any PhotoStorage
  let setAside: SetAsideFolder
  let recoveryFile: Path
  let environment: Environment

  /// Checks the database, every operation, draft and photo, and lists every fault.
  ///
  /// - Parameter givingUp: Stops waiting for photos whose files are gone or altered, so that
  ///   their reports can be confirmed without them, and sets damaged operations aside.
  package func check(givingUp: Bool = false) throws -> CheckResult {
    try store.transferring {
      var result = CheckResult()
      try store.read { db in
        try result.part("database", db.checkIntegrity)
        try result.part("checkpoint") { result in
          if try !db.enrolment().depot.haveSigned(db.syncState().checkpoint) {
            result.fault("checkpoint", tr("the depot did not sign it"))
          }
        }
        try result.part("forms") { result in
          for form in try db.catalog().entries.map(\.form)
          where try Digest(of: db.formText(form.hash)) != form.hash {
            result.fault(tr("form \(form.name)"), tr("it does not match its hash"))
          }
        }
        try result.part(tr("forms' files")) { result in
          // The files of a retired form are not sent.
          for entry in try db.catalog().entries where !entry.isRetired {
            for file in entry.source?.files ?? [] {
              try result.part(tr("form \(entry.form.name), \(file.name)")) { _ in
                _ = try db.formFile(file.sha256)
              }
            }
          }
        }
        try result.part("assignments") { _ in _ = try DeviceAssignments.all(db) }
        try result.part(tr("recovery file")) { _ in
          _ = try environment.files.read(recoveryFile)
        }
        try result.part("reports") { try checkReports(&$0, db) }
      }
      try result.part("photos") { try checkPhotos(&$0, givingUp: givingUp) }
      for number in givingUp ? try store.read({ try $0.reportNumbers() }) : [] {
        // A report that cannot be read just now is left as it is.
        try result.part(tr("giving up")) { _ in
          guard try !store.read({ try damagedOperations(of: number, $0) }).isEmpty else { return }
          try store.write { db in try setAsideDamagedOperations(of: number, db) }
        }
      }
      return result
    }
  }

  private func checkReports(_ result: inout CheckResult, _ db: DeviceReadTransaction) throws {
    var signers = Signers(depot: try db.enrolment().depot)
    signers.enrol(identity.id, for: identity.enrolment.account, key: identity.signingKey)
    let numbers = try db.reportNumbers()
    for (done, number) in numbers.enumerated() {
      try environment.report(
        ProgressEvent(tr("Checking reports"), done: done, of: numbers.count, countsBytes: false))
      guard let report = try db.report(number: number) else { continue }
      try result.part(tr("report \(report.id)")) { _ in _ = try db.draft(of: number) }
      for stored in try db.history(of: report).operations {
        result.operations += 1
        try result.part(tr("operation \(stored.id)")) { result in
          let signed = try db.signedLine(of: stored)
          // The keys of the account's other devices are known only to the depot, which vouched for these lines.
          let operation = try ReportOperation(line: signed.line)
          guard operation.isSignedByDepot || operation.author.deviceID == identity.id else {
            return
          }
          if signers.signer(of: operation, checking: signed, hash: stored.hash) == nil {
            result.fault(tr("operation \(stored.id)"), tr("its signature is not valid"))
          }
        }
      }
    }
  }

  private func damagedOperations(of number: Int, _ db: DeviceReadTransaction) throws
    -> [StoredOperation]
  {
    guard let report = try db.report(number: number) else { return [] }
    return try db.history(of: report).operations.filter { try db.checkedLine(of: $0) == nil }
  }

  /// The damaged bytes go into `set-aside/`. If they were the report's newest word, what can
  /// still be read of them becomes a draft, for the inspector to look over and sign again.
  private func setAsideDamagedOperations(of number: Int, _ db: DeviceWriteTransaction) throws {
    guard let report = try db.report(number: number),
      case let history = try db.history(of: report)
    else { return }
    for damaged in try damagedOperations(of: number, db) {
      let sealed = try db.remove(damaged)
      try setAside.keep(MemorySource(sealed), as: "\(damaged.id)")
      let rest = try db.history(of: report)
      guard !report.hasDraft, damaged.number == history.local?.number,
        damaged.status != .accepted || rest.operations.isEmpty
      else { continue }
      let remains = try? ReportOperation(line: db.sealer.unseal(sealed))
      let catalog = try db.catalog()
      guard
        let form = remains.flatMap({ catalog[$0.formHash]?.form })
          ?? catalog.versions(of: report.formID).last?.form
      else { continue }
      let base = damaged.status == .accepted ? damaged : rest.startingPoint
      try db.save(
        Draft(
          formHash: form.hash, payload: remains?.payload ?? .emptyObject,
          photos: remains?.photos ?? [], base: base?.asBase, filledAt: remains?.timeOfFilling),
        of: number)
    }
    try db.refresh(number)
  }

  private func checkPhotos(_ result: inout CheckResult, givingUp: Bool) throws {
    let hashes = try store.read { try $0.photos(onlyOfOperations: false) }.map(\.hash)
    var lost: [Digest] = []
    try photos.forEachCondition(of: hashes, reporting: tr("Checking photos"), environment) {
      hash, condition in
      result.photos += 1
      // It may have been detached meanwhile.
      guard let fault = condition.fault, try store.read({ try $0.hasPhoto(hash) }) else { return }
      let reports = try store.read { db in
        try db.reports(withPhoto: hash).compactMap { try db.report(number: $0)?.id.short }
      }
      let problem = tr("\(fault) (report \(reports.joined(separator: ", "))).")
      if givingUp, [.missing, .altered].contains(condition) {
        result.fault(tr("photo \(hash.short)"), tr("\(problem) It is given up"))
        lost.append(hash)
      } else {
        result.fault(tr("photo \(hash.short)"), problem, remedy: .attachAgainOrGiveUp)
      }
    }
    guard !lost.isEmpty else { return }
    try store.write { db in
      for hash in lost {
        try db.giveUpPhoto(hash)
        try db.reports(withPhoto: hash).forEach(db.refresh)
      }
    }
  }
}
