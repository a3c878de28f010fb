import Foundation
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import Synchronization
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct WatchTests {
  private let world: World
  private let media: Path
  private let bundle: Path

  init() throws {
    world = try World()
    media = try world.scratch.folder("media")
    try world.device.add(photos: [world.photo(300_000)])
    bundle = try world.device.exporter.export(to: world.stick).files[0]
  }

  @Test func eachStickIsImportedOnceEachTimeThatItAppears() throws {
    let watcher = try Watcher(world.depot.importer, paths: [media], options: ImportOptions())
    for expected in [[1, 0, 0, 0], [0, 0, 0, 1]] {
      #expect(try watcher.look() == nil)
      try world.stick.copy(to: media / "driver/USB")
      let results = try (0..<5).compactMap { _ in try watcher.look() }
      #expect(results.map(\.tally.counts) == [expected])
      #expect(results[0].files[0].medium == media / "driver/USB")
      #expect(try media.files("receipt") == results[0].receipts)
      try disk.removeTree(media / "driver")
    }
  }

  @Test(arguments: [true, false]) func aFileThatIsStillBeingCopiedIsWaitedFor(isFinished: Bool)
    throws
  {
    let watcher = try Watcher(world.depot.importer, paths: [media], options: ImportOptions())
    let whole = try bundle.bytes
    for size in [0, 1000, 200_000] {
      try (media / bundle.name).put(Bytes(whole.prefix(size)))
      for _ in 0..<4 { #expect(try watcher.look() == nil) }
    }
    if isFinished { try (media / bundle.name).put(whole) }
    let results = try (0..<Watcher.looksAtIncompleteBundle).compactMap { _ in try watcher.look() }
    #expect(results.map(\.files[0].status) == [isFinished ? .imported : .partial])
  }

  @Test func theProgramWatchesUntilItIsInterrupted() throws {
    let process = try world.scratch.start("depot import media --watch --json")
    try world.stick.copy(to: media / "USB")
    for _ in 0..<600 where try media.files("parity").count < 2 { usleep(100_000) }
    usleep(200_000)
    process.send(SIGINT)
    let result = try process.finish()
    #expect(result.status == 0)
    #expect(try result.json["accepted"] == 1.json)
    #expect(try world.device.receiver.receive(from: [media]).counts[.synced] == 1)
  }

  @Test(.enabled(if: Mount.isAllowed, "capabilities cannot be dropped here"))
  func aFolderThatCannotBeEnteredIsLoggedOnce() throws {
    // Without these two capabilities, permissions hold for root too.
    let output = try world.scratch.shell(
      """
      mkdir -m 0 media/clerk; mkdir media/listable; touch media/listable/file; chmod 444 media/listable
      setpriv --bounding-set -dac_override,-dac_read_search satchel depot import media --watch --store depot >log 2>&1 &
      until grep -q listable log; do sleep 0.1; done; cp -r stick media/USB
      until grep -q accepted log; do sleep 0.1; done; kill $!; wait; cat log
      """)
    #expect(output.ranges(of: "media/clerk").count == 1)
    #expect(output.ranges(of: "media/listable").count == 1)
  }

  @Test func foreignFilesCostNothingUntilTheirFolderChanges() throws {
    _ = try world.scratch.folder("media/photos")
    for number in 0..<50 { try (media / "photos/\(number).jpg").put([1]) }
    let lookedAt = Mutex(0)
    let depot = try world.open(depot: world.depot.folder) {
      $0.files = ObservedDisk(onStatus: { path in
        if path.fileExtension == "jpg" { lookedAt.withLock { $0 += 1 } }
      })
    }
    let watcher = try Watcher(depot.importer, paths: [media], options: ImportOptions())
    for _ in 0..<5 { _ = try watcher.look() }
    lookedAt.withLock { $0 = 0 }
    for _ in 0..<20 { _ = try watcher.look() }
    #expect(lookedAt.withLock { $0 } == 0)

    // A look takes a second in use, so the clock has moved on.
    usleep(20_000)
    try (media / "photos/renamed").put(bundle.bytes)
    #expect(try (0..<2).compactMap { _ in try watcher.look() }.map(\.tally.accepted) == [1])
  }

  @Test func aForeignFileThatIsWrittenOverInPlaceIsFoundInTheEnd() throws {
    let file = try (media / "copy").put([])
    let watcher = try Watcher(world.depot.importer, paths: [media], options: ImportOptions())
    for _ in 0..<5 { _ = try watcher.look() }
    try world.scratch.shell("cat \(bundle) > \(file)")
    let results = try (0..<FolderMemory.looksBetweenListings).compactMap { _ in try watcher.look() }
    #expect(results.map(\.tally.accepted) == [1])
  }
}
