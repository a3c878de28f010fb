import SatchelCore
import SatchelPlatform

package struct SyncResult: Sendable, JSONRepresentable {
  package var received: ReceiveResult
  package var sent: ExportResult
  /// Why it stopped early: `SYNC_OFFLINE` or `SYNC_FAILED`. The hint holds the cause.
  package var setback: SatchelError?

  package var warnings: [Warning] { received.warnings + sent.warnings }

  package var json: JSONValue {
    received.json.adding(sent.json).adding(
      .record([
        "warnings": warnings, "code": setback?.code, "message": setback?.message,
        "hint": setback?.hint,
      ]))
  }
}

extension DeviceEngine {
  /// Receives from a medium, and then exports to it.
  package func sync(
    with medium: Path, options: ExportOptions = ExportOptions(), keepingFiles: Bool = false
  ) throws -> SyncResult {
    let received = try receive(from: [medium], keepingFiles: keepingFiles)
    do {
      return SyncResult(received: received, sent: try export(to: medium, options: options))
    } catch let error as SatchelError where received.receiptCount > 0 && error.code != .cancelled {
      let news =
        ["Applied \(received.receiptCount.counted("receipt"))."] + received.warnings.map(\.message)
      throw error.located(in: news.joined(separator: " ") + " Then the export failed")
    }
  }

  /// Sends all unanswered work in small bundles, and applies each receipt as it comes.
  ///
  /// It fails only if the depot refuses for good. No network, or a link that keeps failing, is a
  /// `setback`. Whatever was confirmed until then stays confirmed.
  package func sync(over link: any DepotLink, backoff: Backoff = Backoff()) throws -> SyncResult {
    try store.base.transferringUsingReserve {
      let outlet = NetworkOutlet(self, link: link, backoff: backoff)
      let backlog = Backlog(store)
      let packer = BundlePacker(self, outlet: outlet)
      var failure: LinkFailure?
      do { try send(backlog, through: packer) } catch let met as LinkFailure { failure = met }

      var result = SyncResult(received: outlet.received, sent: packer.result)
      if result.received.receiptCount > 0 {
        result.received.reportsRemoved = try removeExpiredReports().reports
      }
      result.received.counts = try counts()
      result.sent.remainingReportCount = try store.reportsWithWork().count
      result.sent.warnings += backlog.warnings
      if result.sent.warnings.contains(where: { $0.code == .limitExceeded }) {
        try store.base.write(store.markSyncFailed)
      }
      result.setback = try failure.map {
        try setback(for: $0, pending: result.received.counts[.pending])
      }
      return result
    }
  }

  /// Answers go first and photos after, so that a link that lasts a minute carries what matters
  /// most. A receipt can bring new work (R7), so it goes on until a round finds none.
  private func send(_ backlog: Backlog, through packer: BundlePacker) throws {
    func pass(withPhotos: Bool) throws -> Bool {
      var hasSent = false
      for report in try store.reportsWithWork() {
        guard let whole = try backlog.parcel(of: report), withPhotos || whole.hasNewOperations
        else { continue }
        let parcel = withPhotos ? whole : whole.with([])
        backlog.markPresent(parcel)
        try packer.add(parcel)
        hasSent = true
      }
      try packer.flush()
      return hasSent
    }
    while try pass(withPhotos: false) || pass(withPhotos: true) {}
    guard packer.result.bytes == 0 else { return }
    try packer.writeCheckIn()
    try send(backlog, through: packer)
  }

  private func setback(for failure: LinkFailure, pending: Int) throws -> SatchelError {
    let count = "\(pending.counted("report")) pending."
    switch failure {
    case .offline(let cause):
      return SatchelError(.syncOffline, "Waiting for network. \(count)", hint: cause)
    case .temporary(let cause, let retryAfter):
      try store.base.write(store.markSyncFailed)
      let when =
        retryAfter.map {
          "in \(Int($0.components.seconds).dividedRoundingUp(by: 60).counted("minute"))"
        } ?? "later"
      return SatchelError(
        .syncFailed, "The sync did not finish. \(count)",
        hint: "\(cause) No work is lost. Try again \(when), or export to a stick.")
    case .permanent(let error), .tooLarge(let error):
      try store.base.write(store.markSyncFailed)
      throw SatchelError(error.code, "\(error.message) No work is lost: \(count)", hint: error.hint)
    }
  }
}
