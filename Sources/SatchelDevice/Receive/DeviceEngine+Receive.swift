import SatchelCore
import SatchelFormat
import SatchelPlatform

/// What came of looking for receipts.
public struct ReceiveResult: Sendable, JSONRepresentable {
  /// How many receipts were applied.
  public package(set) var receiptCount = 0
  /// Receipts for this device that change nothing, being used already or overtaken (R3).
  package var stale = 0
  package var refused: [(path: Path, error: SatchelError)] = []
  /// Confirmed reports whose retention ended (D9).
  package var reportsRemoved = 0
  /// How many reports are now in each state.
  public package(set) var counts = ReportCounts()
  /// What else the person should know.
  public package(set) var warnings: [Warning] = []

  /// Why each receipt that could not be used was refused. The message names its file.
  public var refusals: [SatchelError] { refused.map { $0.error.located(in: "\($0.path)") } }

  package var json: JSONValue {
    let refused = refused.map {
      JSONValue.record([
        "path": $0.path, "code": $0.error.code, "message": $0.error.message, "hint": $0.error.hint,
      ])
    }
    return .record([
      "receipts": receiptCount, "stale": stale, "refused": refused,
      "reportsRemoved": reportsRemoved,
      "counts": counts, "warnings": warnings,
    ])
  }
}

extension DeviceEngine {
  /// Applies this device's receipts under `paths`, and then tidies its own files away (R5).
  package func receive(from paths: [Path], keepingFiles: Bool = false) throws -> ReceiveResult {
    try store.base.transferringUsingReserve {
      var result = ReceiveResult()
      var waiting: [(find: Medium.Find, header: ReceiptHeader)] = []
      for find in try Medium.find(
        [.receipt], under: paths, environment, warn: { result.warnings.append($0) })
      {
        if let (_, header) = try open(find, whole: false, &result) {
          waiting.append((find, header))
        }
      }
      // The newest that fits makes the older ones needless.
      waiting.sort {
        $0.header.checkpoint.checkpoint.length > $1.header.checkpoint.checkpoint.length
      }
      var used: [Path] = []
      while case let current = try store.standing().checkpoint.checkpoint,
        let index = waiting.firstIndex(where: { $0.header.follows.contains(current) })
      {
        let find = waiting.remove(at: index).find
        guard let (receipt, header) = try open(find, whole: true, &result) else { continue }
        do {
          guard try apply(receipt, header, warn: { result.warnings.append($0) }) else { continue }
        } catch let error as SatchelError
          where [.inputInvalid, .limitExceeded, .fileDamaged, .signatureInvalid].contains(
            error.code)
        {
          result.refused.append(
            (find.path, .damaged("It could not be applied, so nothing in it was: \(error.message)"))
          )
          continue
        }
        result.receiptCount += 1
        used.append(find.path)
      }
      let length = try store.standing().checkpoint.checkpoint.length
      for (find, header) in waiting {
        result.stale += 1
        if header.checkpoint.checkpoint.length <= length {
          used.append(find.path)
        } else {
          result.warnings.append(
            Warning(
              .receiptUnused,
              "\(find.path) does not follow on from what this device last heard. Export, and the next receipt will."
            ))
        }
      }
      if result.receiptCount > 0 { result.reportsRemoved = try removeExpiredReports().reports }
      if !keepingFiles { result.warnings += try tidy(paths, used: used) }
      result.counts = try counts()
      return result
    }
  }

  /// Fails unless this device's depot signed it for this device.
  func openReceipt(_ path: Path, content: (any SharedSource)? = nil, whole: Bool) throws -> (
    ContainerReader, ReceiptHeader
  ) {
    let file = try InboundFile(
      path, content: content, key: .identity(keys.pair.identity), tools: tools)
    let manifest = file.container.manifest
    guard manifest.sender == enrolment.depotKey, manifest.kind == .receipt,
      manifest.depotID == enrolment.depotID, manifest.addressee == id.description,
      case let header = try ReceiptHeader(json: manifest.fields),
      header.checkpoint.isSigned(by: enrolment.depotKey)
    else {
      throw SatchelError(
        .signatureInvalid,
        "It is not a receipt that this device's depot signed for it, so it was not used.",
        hint: "Tell the depot, and find out who handled the stick.")
    }
    if whole { try file.checkWhole() }
    return (file.container, header)
  }

  /// Nil if it is for another device, or is refused.
  private func open(_ find: Medium.Find, whole: Bool, _ result: inout ReceiveResult) throws -> (
    ContainerReader, ReceiptHeader
  )? {
    do {
      return try openReceipt(find.path, whole: whole)
    } catch let error as SatchelError where error.code != .cancelled && error.code != .diskFull {
      if find.path == find.root, let mistake = MistakenFile(at: find.path, environment.files) {
        result.refused.append((find.path, mistake.error))
      } else if error.code == .notForThisDepot {
        if find.path == find.root {
          result.warnings.append(
            Warning(.receiptUnused, "\(find.path) is not a receipt for this device."))
        }
      } else if find.isClaimed || error.code != .fileDamaged {
        result.refused.append((find.path, error))
      }
      return nil
    }
  }

  /// A medium that has been pulled out by now is simply not tidied.
  private func tidy(_ paths: [Path], used: [Path]) throws -> [Warning] {
    let present = paths.filter(environment.files.exists)
    let bundles = try Medium.find([.bundle], under: present, environment) { _ in }
    let answered = try ownBundles(among: bundles).filter(\.bundle.isAnswered).map(\.path)
    return Medium.remove(used + answered, environment.files)
  }
}
