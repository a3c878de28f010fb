import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Synchronization
import Testing

@testable import TestSupport

/// A real depot behind a link that fails when it is told to.
final class FaultyLink: DepotLink {
  private(set) var sizes: [Int] = []
  /// Given the number of the exchange, from 0.
  var fault: (Int) -> LinkFailure? = { _ in nil }
  /// Gives the first receipt for every bundle.
  var isReplaying = false
  private var first: (any SharedSource)?
  private let depot: DepotEngine

  init(_ depot: DepotEngine) { self.depot = depot }

  func exchange(_ bundle: any SharedSource, receipt: ByteSink, progress: (Int) throws -> Void)
    throws
  {
    sizes.append(bundle.size)
    if let failure = fault(sizes.count - 1) { throw failure }
    let answer = try depot.importer.answer(bundle, through: .inMemory()).receipt
    first = first ?? answer
    try (isReplaying ? first : answer)?.stream(to: receipt)
  }
}

@Suite(.failsOnHang) struct BackoffTests {
  @Test(.rule("N2")) func pausesDoubleUpToACeilingWithJitter() {
    func pauses(_ byte: UInt8, retryAfter: Duration? = nil) -> [Double?] {
      (1...8).map { count in
        Backoff(retries: 7).pause(afterFailures: count, retryAfter: retryAfter) { _ in [byte] }.map
        { $0 / .seconds(1) }
      }
    }
    #expect(pauses(255) == [1, 2, 4, 8, 16, 30, 30, nil])
    #expect(pauses(0) == [0.5, 1, 2, 4, 8, 15, 15, nil])
    #expect(pauses(0, retryAfter: .seconds(5)) == [5, 5, 5, 5, 8, 15, 15, nil])
    #expect(pauses(0, retryAfter: .seconds(121))[0] == nil)
  }

  @Test(.rule("N2")) func aCheckInThatIsTooLargeForTheServerEndsTheSync() throws {
    let world = try World()
    let link = FaultyLink(world.depot)
    link.fault = { _ in .tooLarge(.invalid("It is too large.")) }
    #expect(
      failure { try world.device.networkSync.sync(over: link) }?.message.hasPrefix(
        "It is too large.") == true)
    #expect(link.sizes.count == 1)
  }

  @Test(.rule("E5")) func theNoticesThatARestoredDepotLacksLeaveABundleSmall() throws {
    let world = try World()
    let ids = try (0..<110).map { _ in try world.device.add() }
    try world.trip()
    let backup = try world.snapshot(world.depot.folder)
    for id in ids {
      _ = try world.depot.erasures.erase(
        id, by: "clerk", reason: String(repeating: "a", count: 10_000), isConfirmed: true)
    }
    try world.trip()
    let link = FaultyLink(try world.open(depot: backup))
    for _ in 0..<2 { _ = try world.device.networkSync.sync(over: link) }
    #expect(link.sizes.contains { $0 > 100_000 } && link.sizes.allSatisfy { $0 < 1_000_000 })
  }

  @Test(.rule("N1")) func aDroppedLinkKeepsWhatWasConfirmedAndAsksForAttention() throws {
    let world = try World()
    let ids = try (0..<4).map { _ in try world.device.add(photos: [world.photo(600_000)]) }
    let waited = Mutex(Duration.zero)
    let device = try world.open(device: world.device.folder) {
      $0.sleep = { pause in waited.withLock { $0 += pause } }
    }
    let link = FaultyLink(world.depot)
    link.fault = { $0 < 2 ? nil : .temporary("It dropped.") }
    let result = try device.networkSync.sync(over: link)
    #expect(result.setback?.code == .syncFailed)
    #expect(result.sent.remainingReportCount == 3)
    #expect(link.sizes.count == 7)
    #expect(link.sizes.allSatisfy { $0 < 1_000_000 })
    #expect((Duration.seconds(7.5)...Duration.seconds(15)).contains(waited.withLock { $0 }))
    // Every report's answers went before any photo.
    #expect(try world.depot.reports.all().map(\.missingPhotoCount).sorted() == [0, 1, 1, 1])
    #expect(try device.overview.status().reportsNeedingAttention.map(\.id) == Array(ids[1...]))

    _ = try device.exporter.export(to: world.stick)
    #expect(try device.overview.status().reportsNeedingAttention.isEmpty)
    #expect(try device.networkSync.sync(over: FaultyLink(world.depot)).sent.photos == 3)
    for id in ids { try world.expectLevel(id) }
  }

  @Test(.rule("X3")) func aPhotoTooLargeForTheServerBlocksNoOther() throws {
    let world = try World()
    let large = try world.device.add(photos: [world.photo(1_500_000)])
    let small = try world.device.add(photos: [world.photo()])
    let link = FaultyLink(world.depot)
    link.fault = { [unowned link] in
      link.sizes[$0] > 1_000_000 ? .tooLarge(.invalid("Too large.")) : nil
    }
    let result = try world.device.networkSync.sync(over: link)
    #expect(result.sent.photos == 1)
    #expect(result.warnings.map { $0.message.contains(large.short) } == [true])
    #expect(try world.device.overview.status().reportsNeedingAttention.map(\.id) == [large])
    try world.expectLevel(small)
  }

  @Test func aReplayedReceiptConfirmsNothing() throws {
    let world = try World()
    let link = FaultyLink(world.depot)
    link.isReplaying = true
    _ = try world.device.networkSync.sync(over: link)
    try world.device.add()
    #expect(
      try world.device.networkSync.sync(over: link, backoff: Backoff(retries: 0)).setback?.code
        == .syncFailed)
    #expect(try world.device.states() == [.pending])
  }

  @Test(.rule("R7")) func oneSyncRefillsARestoredDepot() throws {
    let world = try World()
    try world.trip()
    let old = try world.snapshot(world.depot.folder)
    let id = try world.device.add(photos: [world.photo()])
    try world.trip()
    world.depot = try world.open(depot: old)
    let result = try world.device.networkSync.sync(over: FaultyLink(world.depot))
    #expect(result.warnings.map(\.code) == [.depotRestored])
    #expect(result.sent.remainingReportCount == 0)
    try world.expectLevel(id)
  }

  @Test(.rule("X3")) func aCorruptedPhotoBlocksNothingAndIsNamedOnce() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo(), world.photo()])
    try #require(try (world.device.folder / "photos").files().first).zero(0..<10)
    let result = try world.device.networkSync.sync(over: FaultyLink(world.depot))
    #expect(result.warnings.map(\.code) == [.photoUnreadable])
    #expect(result.sent.remainingReportCount == 1)
    #expect(try world.depot.reports.show(id).report.missingPhotoCount == 1)
  }
}
