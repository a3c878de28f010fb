import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Syncs with the depot over a network (N1, N2).
package struct NetworkSync {
  let store: DeviceStore
  let writer: BundleWriter
  let opener: ReceiptOpener
  let cleanup: Cleanup
  let scrubber: Scrubber
  let scratch: ScratchFolder
  let environment: Environment

  /// The depot's address, as a person last gave it on the screens.
  package func keptURL() throws -> String? { try store.read { try $0.depotURL() } }
  package func keep(url: String) throws { try store.write { try $0.save(depotURL: url) } }

  /// Sends all unanswered work in small bundles, and applies each receipt as it comes.
  ///
  /// It fails only if the depot refuses for good. No network, or a link that keeps failing, is a
  /// `setback`. Whatever was confirmed until then stays confirmed.
  package func sync(over link: any DepotLink, backoff: Backoff = Backoff()) throws -> SyncResult {
    try store.transferringUsingReserve {
      let destination = NetworkDestination(
        link: link, backoff: backoff, opener: opener,
        applier: ReceiptApplier(store: store, environment: environment), scratch: scratch,
        environment)
      let backlog = Backlog(store)
      var writer = writer
      // A check-in must get through wherever a bundle does.
      writer.extrasRoom = destination.maxBundleBytes / 8
      let packer = BundlePacker(writer, destination: destination)
      var failure: LinkFailure?
      do { try send(backlog, through: packer) } catch let met as LinkFailure { failure = met }

      var result = SyncResult(received: destination.received, sent: packer.result)
      if result.received.receiptCount > 0 {
        result.received.reportsRemoved = try cleanup.removeExpiredHoldingLock().reports
      }
      result.received.warnings += scrubber.finish()
      result.received.counts = try store.read { try $0.counts() }
      result.sent.remainingReportCount = try backlog.reports().count
      result.sent.warnings += backlog.warnings
      if result.sent.warnings.contains(where: { $0.code == .limitExceeded }) {
        try store.write { try $0.markSyncFailed() }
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
      for report in try backlog.reports() {
        guard let whole = try backlog.outgoing(of: report), withPhotos || whole.hasNewOperations
        else { continue }
        let outgoing = withPhotos ? whole : whole.with([])
        backlog.markPresent(outgoing)
        try packer.add(outgoing)
        hasSent = true
      }
      try packer.flush()
      return hasSent
    }
    func sendAll() throws {
      while try pass(withPhotos: false) || pass(withPhotos: true) {}
    }
    try sendAll()
    guard packer.result.bytes == 0 else { return }
    try packer.writeCheckIn()
    try sendAll()
  }

  private func setback(for failure: LinkFailure, pending: Int) throws -> SatchelError {
    let count = tr("\(pending, "report") pending.")
    switch failure {
    case .offline(let cause):
      return SatchelError(.syncOffline, tr("Waiting for network. \(count)"), hint: cause)
    case .temporary(let cause, let retryAfter):
      try store.write { try $0.markSyncFailed() }
      let when =
        retryAfter.map {
          tr("in \(Int($0.components.seconds).dividedRoundingUp(by: 60), "minute")")
        } ?? tr("later")
      return SatchelError(
        .syncFailed, tr("The sync did not finish. \(count)"),
        hint: tr("\(cause) No work is lost. Try again \(when), or export to a stick."))
    case .permanent(let error), .tooLarge(let error):
      try store.write { try $0.markSyncFailed() }
      throw error.restated(message: tr("\(error.message) No work is lost: \(count)"))
    }
  }
}
