import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Writes bundles to a medium, and records what each holds.
final class MediumDestination: BundleDestination {
  let maxBundleBytes = 1 << 30
  private let store: DeviceStore
  private let files: any FileSystem
  private let outbox: Outbox
  private let parityPercent: Int
  private var firstNumber: Int?

  init(_ store: DeviceStore, outbox: Outbox, parityPercent: Int, _ files: any FileSystem) {
    self.files = files
    self.store = store
    self.outbox = outbox
    self.parityPercent = parityPercent
  }

  func send(
    _ container: ContainerWriter, number: Int, reports: [OutgoingReport], result: inout ExportResult
  ) throws -> Bool {
    let file = try outbox.publish(container, parityPercent: parityPercent) {
      result.warnings.append($0)
    } record: { file in
      try store.write { db in
        try db.insertBundle(
          number: number, id: container.id, file: file,
          operations: reports.flatMap(\.operations).map(\.number),
          photos: reports.flatMap(\.photos).map(\.hash))
      }
    }
    firstNumber = firstNumber ?? number
    try markExported(reports, in: number)
    result.files.append(file.path)
    result.bytes +=
      file.size + ((try? files.status(of: file.path + ".parity"))?.size ?? 0)
    return true
  }

  /// The counts order later exports and show a report as in transit. No work depends on them, so a
  /// full disk may leave them behind.
  private func markExported(_ reports: [OutgoingReport], in bundle: Int) throws {
    guard !reports.isEmpty else { return }
    do {
      try inPartsThatFit(reports[...]) { reports in
        try store.write { db in
          for outgoing in reports {
            try db.markExported(outgoing.number, in: bundle, export: firstNumber ?? bundle)
          }
        }
      }
      try store.write { db in
        try db.markPhotosExported(in: bundle, export: firstNumber ?? bundle)
      }
    } catch let error as SatchelError where error.code == .diskFull {}
  }
}
