import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Posts each bundle until its receipt is back, and applies that before the next is made.
final class NetworkDestination: BundleDestination {
  /// Under a minute on a poor mobile link, which is all that a dropped link then costs.
  let maxBundleBytes = 1_000_000
  private(set) var received = ReceiveResult()
  private let link: any DepotLink
  private let backoff: Backoff
  private let opener: ReceiptOpener
  private let applier: ReceiptApplier
  private let scratch: ScratchFolder
  private let environment: Environment

  init(
    link: any DepotLink, backoff: Backoff, opener: ReceiptOpener, applier: ReceiptApplier,
    scratch: ScratchFolder, _ environment: Environment
  ) {
    self.link = link
    self.backoff = backoff
    self.opener = opener
    self.applier = applier
    self.scratch = scratch
    self.environment = environment
  }

  func send(
    _ container: ContainerWriter, number: Int, reports: [OutgoingReport], result: inout ExportResult
  ) throws -> Bool {
    let bundle = try container.written(
      to: scratch.makeSpool(), random: environment.random)
    var isFirstContact = received.receiptCount == 0
    do {
      try backoff.retrying(environment, waitingAs: tr("Waiting to try again")) {
        defer { isFirstContact = false }
        do { return .done(try exchange(bundle, id: container.id)) } catch let failure as LinkFailure
        {
          switch failure {
          case .temporary(_, let asked): return .tryAgain(failure, after: asked)
          // No network at the start is the usual state in the field, and is not waited out.
          case .offline where !isFirstContact: return .tryAgain(failure)
          default: throw failure
          }
        }
      }
    } catch LinkFailure.tooLarge where bundle.size > maxBundleBytes && !reports.isEmpty {
      // One large photo blocks no other (X3).
      let names = reports.map(\.id.short).joined(separator: ", ")
      let problem = tr(
        "\(bundle.size.asByteSize) of the report \(names) is more than the depot's server takes at once. Export it to a stick."
      )
      result.warnings.append(Warning(.limitExceeded, problem))
      return false
    }
    result.bytes += bundle.size
    return true
  }

  private func exchange(_ bundle: any SharedSource, id: Digest) throws {
    let spool = scratch.makeSpool()
    try link.exchange(bundle) {
      guard try spool.append($0).upperBound <= Limit.transferBytes.maximum else {
        throw LinkFailure.permanent(Limit.transferBytes.exceeded.located(in: tr("The reply")))
      }
    } progress: {
      try environment.report(
        ProgressEvent(tr("Sending bundle \(received.receiptCount + 1)"), done: $0, of: bundle.size))
    }
    let reply = try spool.finish()
    let (receipt, header): (ContainerReader, ReceiptHeader)
    do {
      (receipt, header) = try opener.whole(opener.inbox.open(Path("reply"), content: reply))
    } catch let error as SatchelError where error.code != .cancelled {
      guard ![.formatTooNew, .keysReplaced].contains(error.code), error.remedy != .rejoin else {
        throw LinkFailure.permanent(error)
      }
      throw LinkFailure.temporary(
        tr("The reply is not a receipt for this device. The network may want you to sign in."))
    }
    guard header.answers.contains(id),
      try applier.apply(receipt, header, warn: { received.warnings.append($0) })
    else {
      throw LinkFailure.temporary(tr("The reply is an older receipt, not the one for this bundle."))
    }
    received.receiptCount += 1
  }
}
