import Dispatch
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Synchronization
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ManySticksTests {
  private let world: World

  init() throws { world = try World() }

  private func stick(from device: DeviceEngine, photoBytes: Int = 1_000_000) throws -> Path {
    let stick = try world.newStick()
    try device.add(photos: [world.photo(photoBytes)])
    _ = try device.exporter.export(to: stick)
    return stick
  }

  private func depot(on files: ObservedDisk = ObservedDisk()) throws -> DepotEngine {
    try world.open(depot: world.depot.folder) {
      $0.files = files
      $0.sticksAtOnce = Environment().sticksAtOnce
    }
  }

  /// A depot for which the photos on the first stick cannot be read until `gate` opens.
  private func depot(stalling sticks: [Path], until gate: DispatchGroup) throws -> DepotEngine {
    let bundle = try sticks[0].files("satchel")[0]
    return try depot(
      on: ObservedDisk(
        sticks: sticks,
        onRead: { path, offset, _ in
          if path == bundle, offset > 500_000 { gate.wait() }
        }))
  }

  @Test func aFolderIsNotSafeToUnplugWhileItsStickIsStillInUse() throws {
    let folders = try ["north", "south"].map { try stick(from: world.enrol($0)) }
    var options = ImportOptions()
    options.onStickFinished = { stick, _ in Issue.record("\(stick) was given up too early") }
    #expect(
      try depot().importer.importBundles(under: folders, options: options).receipts.count == 2)
  }

  @Test func aStickIsFinishedWithItsReceiptWhileAnEarlierOneStalls() throws {
    let devices = try [world.enrol("north"), world.enrol("south")]
    let slow = try stick(from: devices[0])
    let quick = try stick(from: devices[1])
    let gate = DispatchGroup()
    gate.enter()
    let finished = Mutex<[(stick: Path, receipts: Int)]>([])
    var options = ImportOptions()
    options.onStickFinished = { stick, _ in
      finished.withLock { $0.append((stick, (try? stick.files("receipt").count) ?? 0)) }
      gate.leave()
    }
    let result = try depot(stalling: [slow, quick], until: gate).importer.importBundles(
      under: [slow, quick], options: options)

    #expect(finished.withLock { $0.map(\.stick) } == [quick])
    #expect(finished.withLock { $0.map(\.receipts) } == [1])
    #expect(result.files.map(\.medium) == [slow, quick])
    for (device, stick) in zip(devices, [slow, quick]) {
      #expect(try device.receiver.receive(from: [stick]).counts[.synced] == 1)
    }
  }

  @Test(.rule("F4")) func aLaterBundleOnAQuickStickWaitsForItsDevicesEarlierOne() throws {
    let slow = try stick(from: world.device)
    let quick = try stick(from: world.device)
    let other = try stick(from: world.enrol("south"), photoBytes: 8_000_000)
    let gate = DispatchGroup()
    gate.enter()
    var options = ImportOptions()
    options.onStickFinished = { stick, _ in
      #expect(stick == other)
      gate.leave()
    }
    let result = try depot(stalling: [slow, quick, other], until: gate).importer.importBundles(
      under: [quick, slow, other], options: options)

    // The later bundle repeats the earlier one's report.
    #expect(result.files.map(\.medium) == [slow, quick, other])
    #expect(result.files.map(\.tally.counts) == [[1, 0, 0, 0], [1, 0, 0, 1], [1, 0, 0, 0]])
    #expect(try world.device.receiver.receive(from: [slow]).counts[.synced] == 2)
  }

  @Test func moreSticksThanReadersWithDevicesThatCrossThemAllArrive() throws {
    let devices = try (0..<3).map { try world.enrol("team-\($0)") }
    let sticks = try (0..<12).map { _ in try world.newStick() }
    for round in sticks.indices {
      for (index, device) in devices.enumerated() {
        try device.add(photos: [world.photo()])
        _ = try device.exporter.export(to: sticks[round * [1, 5, 11][index] % sticks.count])
      }
    }
    let result = try depot(on: ObservedDisk(sticks: sticks)).importer.importBundles(under: sticks)
    #expect(result.files.map(\.tally.accepted) == Array(repeating: 1, count: 36))
    #expect(try world.depot.checker.check().photos == 36)
    for device in devices {
      #expect(try device.receiver.receive(from: [sticks[7]]).counts[.synced] == 12)
    }
  }

  @Test func theProgressOfAllSticksIsOneFigureThatNeverGoesBack() throws {
    let sticks = try ["north", "south"].map { try stick(from: world.enrol($0)) }
    let total = try sticks.reduce(0) { try $0 + $1.files("satchel")[0].bytes.count }
    let events = Mutex<[ProgressEvent]>([])
    let depot = try world.open(depot: world.depot.folder) {
      $0.sticksAtOnce = 2
      $0.progress = { event in events.withLock { $0.append(event) } }
    }
    _ = try depot.importer.importBundles(under: sticks)
    let importing = events.withLock { $0.filter { $0.activity == "Importing" } }
    #expect(Set(importing.map(\.total)) == [total])
    #expect(importing.map(\.done) == importing.map(\.done).sorted())
    #expect(try #require(importing.last).done >= 2_000_000)
  }
}
