import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Picks up this device's receipts from a stick.
package struct Receiver {
  private typealias Candidate = (find: Medium.Find, header: ReceiptHeader)

  let store: DeviceStore
  let opener: ReceiptOpener
  let cleanup: Cleanup
  let scrubber: Scrubber
  let environment: Environment

  /// Applies this device's receipts under `paths`, and then tidies its own files away (R5).
  package func receive(from paths: [Path], keepingFiles: Bool = false) throws -> ReceiveResult {
    try store.transferringUsingReserve {
      var result = ReceiveResult()
      let finds = try Medium.find([.receipt], under: paths, environment) {
        result.warnings.append($0)
      }
      var waiting = try open(finds, &result) { file, find -> Candidate in
        (find, try opener.header(of: file))
      }
      let applied = try applyThoseThatFollow(&waiting, &result)
      let overtaken = try sortOut(stale: waiting, &result)
      if result.receiptCount > 0 {
        result.reportsRemoved = try cleanup.removeExpiredHoldingLock().reports
      }
      result.warnings += scrubber.finish()
      // These can never be used, and would be refused at every sync.
      let ofOldKeys = result.refused.filter { $0.1.code == .keysReplaced }.map(\.0)
      if !keepingFiles { result.warnings += try tidy(paths, used: applied + overtaken + ofOldKeys) }
      result.counts = try store.read { try $0.counts() }
      return result
    }
  }

  private func checkpoint() throws -> Checkpoint {
    try store.read { try $0.syncState().checkpoint.checkpoint }
  }

  /// Takes them out of `waiting`, and returns the files of those that were applied.
  private func applyThoseThatFollow(_ waiting: inout [Candidate], _ result: inout ReceiveResult)
    throws -> [Path]
  {
    // The newest that fits makes the older ones needless.
    waiting.sort { $0.header.checkpoint.checkpoint.length > $1.header.checkpoint.checkpoint.length }
    let applier = ReceiptApplier(store: store, environment: environment)
    var applied: [Path] = []
    while case let current = try checkpoint(),
      let index = waiting.firstIndex(where: { $0.header.follows.contains(current) })
    {
      let find = waiting.remove(at: index).find
      let opened = try open([find], &result) { file, _ in try opener.whole(file) }
      guard let (receipt, header) = opened.first else { continue }
      do {
        if try applier.apply(receipt, header, warn: { result.warnings.append($0) }) {
          applied.append(find.path)
        }
      } catch let error as SatchelError
        where [.inputInvalid, .limitExceeded, .fileDamaged, .signatureInvalid].contains(error.code)
      {
        result.refused.append(
          (
            find.path,
            .damaged(tr("It could not be applied, so nothing in it was: \(error.message)"))
          ))
      }
    }
    result.receiptCount = applied.count
    return applied
  }

  /// Returns the files of those that are used or overtaken, and warns of the others.
  private func sortOut(stale: [Candidate], _ result: inout ReceiveResult) throws -> [Path] {
    let length = try checkpoint().length
    result.stale = stale.count
    var overtaken: [Path] = []
    for (find, header) in stale {
      if header.checkpoint.checkpoint.length <= length {
        overtaken.append(find.path)
      } else {
        let message =
          tr(
            "\(find.path) does not follow on from what this device last heard. Export, and the next receipt will."
          )
        result.warnings.append(Warning(.receiptUnused, message))
      }
    }
    return overtaken
  }

  /// Receipts for other devices are passed over in silence, unless a person named one (R5).
  private func open<Value>(
    _ finds: [Medium.Find], _ result: inout ReceiveResult,
    _ read: (InboundFile, Medium.Find) throws -> Value
  ) throws -> [Value] {
    let (opened, refusals) = try opener.inbox.open(finds, read)
    for refusal in refusals {
      let path = refusal.find.path
      if !refusal.isForAnother {
        result.refused.append((path, refusal.error))
      } else if path == refusal.find.root {
        result.warnings.append(
          Warning(.receiptUnused, tr("\(path) is not a receipt for this device.")))
      }
    }
    return opened
  }

  /// A medium that has been pulled out by now is simply not tidied.
  private func tidy(_ paths: [Path], used: [Path]) throws -> [Warning] {
    let present = paths.filter(environment.files.exists)
    let bundles = try Medium.find([.bundle], under: present, environment) { _ in }
    let answered = try OwnBundles(store: store, environment: environment).among(bundles).filter(
      \.bundle.isAnswered
    ).map(\.path)
    return Medium.remove(used + answered, environment.files)
  }
}
