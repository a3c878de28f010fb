import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Fills bundles with reports, and writes each when it is full. Every bundle stands alone.
final class BundlePacker {
  private(set) var result = ExportResult()
  /// What the bundles already written hold.
  private(set) var writtenLoads: [BundleLoad] = []
  /// Reports with a photo that could not be read.
  private(set) var incompleteReports = Set<Int>()
  private let writer: BundleWriter
  private let destination: any BundleDestination
  /// What the open bundle holds.
  private var reports: [OutgoingReport] = []
  private var load = BundleLoad()
  private var lastCountedReport: Int?

  init(_ writer: BundleWriter, destination: any BundleDestination) {
    self.writer = writer
    self.destination = destination
  }

  /// The bundles that are still to be written if `outgoing` is added.
  func plannedLoads(adding outgoing: OutgoingReport) -> [BundleLoad] {
    if fitsOpenBundle(outgoing) { return [load + outgoing.load] }
    let parts = outgoing.split(maxBundleBytes: destination.maxBundleBytes)
    return (reports.isEmpty ? [] : [load]) + parts.map(\.load)
  }

  func add(_ outgoing: OutgoingReport) throws {
    guard !fitsOpenBundle(outgoing) else { return append(outgoing) }
    for part in outgoing.split(maxBundleBytes: destination.maxBundleBytes) {
      try flush()
      append(part)
    }
  }

  func flush() throws {
    defer {
      reports = []
      load = BundleLoad()
    }
    while !reports.isEmpty {
      do { return try write() } catch let failure as UnreadableMember {
        try setAsideUnreadablePhotos(failure)
      }
    }
  }

  func writeCheckIn() throws { try write() }

  private func fitsOpenBundle(_ outgoing: OutgoingReport) -> Bool {
    (load + outgoing.load).fitsOneBundle(ofAtMost: destination.maxBundleBytes)
  }

  private func append(_ outgoing: OutgoingReport) {
    reports.append(outgoing)
    load = load + outgoing.load
  }

  private func write() throws {
    let load = reports.reduce(BundleLoad()) { $0 + $1.load }
    let (container, number) = try writer.bundle(of: reports, load: load)
    guard try destination.send(container, number: number, reports: reports, result: &result) else {
      return
    }
    result.operations += reports.reduce(0) {
      $0 + ($1.number == lastCountedReport ? 0 : $1.operations.count)
    }
    result.reports += reports.count { $0.number != lastCountedReport }
    result.photos += reports.reduce(0) { $0 + $1.photos.count { !$0.isSubmission } }
    writtenLoads.append(load)
    lastCountedReport = reports.last?.number
  }

  /// One photo that cannot be read blocks no other, nor its own report's answers (X3). All are
  /// checked now, so that the bundle is not begun again for each bad one.
  private func setAsideUnreadablePhotos(_ failure: UnreadableMember) throws {
    let storage = writer.photos
    var faults: [Digest: String] = [:]
    try workInOrder(
      on: reports.flatMap(\.photos)
    ) {
      ($0.hash, storage.condition(of: $0.hash).fault)
    } consume: { hash, fault in
      faults[hash] =
        fault
        ?? (BundleFile.memberName(ofPhoto: hash) == failure.name
          ? tr("its file could not be read") : nil)
    }
    guard !faults.isEmpty else {
      throw SatchelError.storeDamaged(tr("\(failure.name) could not be put into a bundle."))
    }
    for outgoing in reports {
      for photo in outgoing.photos {
        guard let fault = faults[photo.hash] else { continue }
        incompleteReports.insert(outgoing.number)
        result.warnings.append(
          Warning(
            .photoUnreadable,
            tr(
              "The photo \(photo.hash.short) of the report \(outgoing.id.short) was left behind: \(fault). "
            ),
            remedy: .attachAgainOrGiveUp
          ))
      }
    }
    reports = reports.map { $0.with($0.photos.filter { faults[$0.hash] == nil }) }.filter {
      $0.hasNewOperations || !$0.photos.isEmpty
    }
  }
}
