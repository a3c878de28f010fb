import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Where a packer's bundles go.
protocol BundleOutlet {
  /// A bundle is larger only if one photo is.
  var maxBundleBytes: Int { get }
  /// Notes its size, and any file or warning, in `result`. Returns false if it was left behind.
  func send(
    _ container: ContainerWriter, number: Int, parcels: [Parcel], result: inout ExportResult
  ) throws -> Bool
}

/// Writes bundles to a medium, and records what each holds.
final class MediumOutlet: BundleOutlet {
  let maxBundleBytes = 1 << 30
  private let store: DeviceStore
  private let outbox: Outbox
  private let parityPercent: Int
  private var firstNumber: Int?

  init(_ store: DeviceStore, outbox: Outbox, parityPercent: Int) {
    self.store = store
    self.outbox = outbox
    self.parityPercent = parityPercent
  }

  func send(
    _ container: ContainerWriter, number: Int, parcels: [Parcel], result: inout ExportResult
  ) throws -> Bool {
    let file = try outbox.publish(container, parityPercent: parityPercent) {
      result.warnings.append($0)
    } record: { file in
      try store.base.write {
        try store.insertBundle(
          number: number, id: container.id, file: file,
          operations: parcels.flatMap(\.operations).map(\.number),
          photos: parcels.flatMap(\.photos).map(\.hash))
      }
    }
    firstNumber = firstNumber ?? number
    try markExported(parcels, in: number)
    result.files.append(file.path)
    result.bytes +=
      file.size + ((try? store.base.environment.files.status(of: file.path + ".parity"))?.size ?? 0)
    return true
  }

  /// The counts only order later exports, so a full disk may leave them behind.
  private func markExported(_ parcels: [Parcel], in bundle: Int) throws {
    guard !parcels.isEmpty else { return }
    do {
      try store.base.inPartsThatFit(parcels[...]) { parcels in
        try store.base.write {
          for parcel in parcels {
            try store.markExported(parcel.report, in: bundle, export: firstNumber ?? bundle)
          }
        }
      }
      try store.base.write {
        try store.markPhotosExported(in: bundle, export: firstNumber ?? bundle)
      }
    } catch let error as SatchelError where error.code == .diskFull {}
  }
}
