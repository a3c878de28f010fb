import SatchelCore
import SatchelPlatform
import SatchelStorage

extension DeviceEngine {
  /// Checks the database, every operation, draft and photo, and lists every fault.
  ///
  /// - Parameter givingUp: Stops waiting for photos whose files are gone or altered, so that
  ///   their reports can be confirmed without them, and sets damaged operations aside.
  package func check(givingUp: Bool = false) throws -> CheckResult {
    try store.base.transferring {
      var result = CheckResult()
      try store.base.read {
        try result.part("database", store.base.checkDatabase)
        try result.part("checkpoint") { result in
          if try !store.standing().checkpoint.isSigned(by: enrolment.depotKey) {
            result.fault("checkpoint", "the depot did not sign it")
          }
        }
        try result.part("forms") { $0.checkHashes(of: try store.catalog()) }
        try result.part("assignments") { _ in _ = try assignments() }
        try result.part("recovery file") { _ in
          _ = try environment.files.read(RescuedWork.recoveryFile(inStore: folder))
        }
        try result.part("reports", checkReports)
      }
      try result.part("photos") { try checkPhotos(&$0, givingUp: givingUp) }
      for number in givingUp ? try store.reportNumbers() : [] {
        // A report that cannot be read just now is left as it is.
        try result.part("giving up") { _ in
          guard try !damagedOperations(of: number).isEmpty else { return }
          try store.base.write { try setAsideDamagedOperations(of: number) }
        }
      }
      return result
    }
  }

  private func checkReports(_ result: inout CheckResult) throws {
    let numbers = try store.reportNumbers()
    for (done, number) in numbers.enumerated() {
      try environment.report(
        ProgressEvent("Checking reports", done: done, of: numbers.count, countsBytes: false))
      guard let report = try store.report(number: number) else { continue }
      try result.part("report \(report.id)") { _ in _ = try store.draft(of: number) }
      for stored in try store.trail(of: report).operations {
        result.operations += 1
        try result.part("operation \(stored.id)") { result in
          let signed = try store.signedLine(of: stored)
          // The keys of the account's other devices are known only to the depot, which vouched for these lines.
          let operation = try ReportOperation(line: signed.line)
          guard operation.isSignedByDepot || operation.author.deviceID == id else { return }
          let key = operation.isSignedByDepot ? enrolment.depotKey : signingKey
          if !signed.signature.isValid(for: signed.line, by: key, as: .operation) {
            result.fault("operation \(stored.id)", "its signature is not valid")
          }
        }
      }
    }
  }

  /// Keeps a damaged draft's bytes and photos, as they are stored.
  func setAsideDamagedDraft(of report: StoredReport) throws {
    guard let sealed = try store.sealedDraft(of: report.number) else { return }
    try setAside(MemorySource(sealed), as: "draft-\(report.id)")
    for hash in try store.draftPhotos(of: report.number) where photos.contains(hash) {
      try setAside(environment.files.open(photos.path(of: hash)), as: "photo-\(hash)")
    }
  }

  private func setAside(_ content: any ByteSource, as name: String) throws {
    let folder = folder / "set-aside"
    try environment.files.makeFolders(folder, isPrivate: true)
    try environment.writeWhole(folder / name, replacing: true) { try content.stream(to: $0) }
  }

  private func damagedOperations(of number: Int) throws -> [StoredOperation] {
    guard let report = try store.report(number: number) else { return [] }
    return try store.trail(of: report).operations.filter { try store.checkedLine(of: $0) == nil }
  }

  /// The damaged bytes go into `set-aside/`. If they were the report's newest word, what can
  /// still be read of them becomes a draft, for the inspector to look over and sign again.
  private func setAsideDamagedOperations(of number: Int) throws {
    guard let report = try store.report(number: number),
      case let trail = try store.trail(of: report)
    else { return }
    for damaged in try damagedOperations(of: number) {
      let sealed = try store.remove(damaged)
      try setAside(MemorySource(sealed), as: "\(damaged.id)")
      let rest = try store.trail(of: report)
      guard !report.hasDraft, damaged.number == trail.local?.number,
        damaged.status != .accepted || rest.operations.isEmpty
      else { continue }
      let remains = try? ReportOperation(line: store.unseal(sealed))
      let catalog = try store.catalog()
      guard
        let form = remains.flatMap({ catalog[$0.formHash]?.form })
          ?? catalog.versions(of: report.formID).last?.form
      else { continue }
      let base = damaged.status == .accepted ? damaged : rest.startingPoint
      try store.save(
        Draft(
          formHash: form.hash, payload: remains?.payload ?? .emptyObject,
          photos: remains?.photos ?? [], base: base?.asBase), of: number)
    }
    try store.refresh(number)
  }

  private func checkPhotos(_ result: inout CheckResult, givingUp: Bool) throws {
    let files = photos
    let list = try store.photos(onlyOfOperations: false)
    var lost: [Digest] = []
    try workInOrder(on: list) {
      ($0.hash, files.condition(of: $0.hash))
    } consume: { hash, condition in
      result.photos += 1
      try environment.report(
        ProgressEvent("Checking photos", done: result.photos, of: list.count, countsBytes: false))
      // It may have been detached meanwhile.
      guard let fault = condition.fault, try store.hasPhoto(hash) else { return }
      let reports = try store.reports(withPhoto: hash).compactMap {
        try store.report(number: $0)?.id.short
      }.joined(separator: ", ")
      let isLost = givingUp && [.missing, .altered].contains(condition)
      let advice =
        isLost
        ? "It is given up"
        : "Amend the report and attach it again, or give it up with --give-up"
      result.fault("photo \(hash)", "\(fault) (report \(reports)). \(advice)")
      if isLost { lost.append(hash) }
    }
    guard !lost.isEmpty else { return }
    try store.base.write {
      for hash in lost {
        try store.giveUpPhoto(hash)
        try store.reports(withPhoto: hash).forEach(store.refresh)
      }
    }
  }
}
