import Foundation
import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang, .serialized, .enabled(if: Mount.isAllowed, "mounting is not allowed here"))
struct RealFileSystemTests {
  @Test(
    .enabled(if: Mount.hasLoopAndFUSE, "there is no loop device or no FUSE here"),
    arguments: [Mount.Kind.exFAT, .fat])
  func theLoopRunsOnTheFileSystemsOfRealSticks(kind: Mount.Kind) throws {
    let scratch = try Scratch()
    let random = Seeded(3)
    try scratch.setUpByCommands()
    try Mount.with(kind, at: "stick", in: scratch) {
      for round in 1...2 {
        try scratch.file("photo", random.bytes(2_000_001))
        try scratch.satchel("device add --form pump --set condition=good --photo photo")
        try scratch.satchel("device export stick")
        #expect(try scratch.satchel("device export stick")["operations"] == 0.json)
        try scratch.satchel("media check stick")
        #expect(try scratch.satchel("depot import stick")["accepted"] == 1.json)
        #expect(try scratch.satchel("device receive stick")["counts"]?["SYNCED"] == round.json)
      }
      #expect(try (scratch.path / "stick").files() == [])
    }
  }

  @Test func aBacklogCrossesASmallStickWithRoomForEachReceipt() throws {
    let scratch = try Scratch()
    let random = Seeded(4)
    try scratch.setUpByCommands()
    for index in 0..<9 { try scratch.file("\(index).bin", random.bytes(300_000)) }
    try scratch.satchel(
      "device add --form pump --set condition=good" + (0..<5).map { " --photo \($0).bin" }.joined())
    for index in 5..<9 {
      try scratch.satchel("device add --form pump --set condition=good --photo \(index).bin")
    }
    try Mount.with(.memory("1m"), at: "stick", in: scratch) {
      var statuses: [Int] = []
      while statuses.last != 0, statuses.count < 8 {
        statuses.append(try scratch.start("device sync stick").finish().status)
        #expect(try scratch.satchel("depot import stick").list("receipts").count == 1)
      }
      #expect(statuses.count >= 3)
      #expect(try scratch.satchel("device receive stick")["counts"]?["SYNCED"] == 5.json)
    }
  }

  @Test func aFullOrReadOnlyStickIsAClearErrorAndTheWayOutWorks() throws {
    let scratch = try Scratch()
    try scratch.setUpByCommands()
    try scratch.satchel("device add --form pump --set condition=good")
    try Mount.with(.memory("1m"), at: "stick", in: scratch) {
      try scratch.run(["sh", "-c", "cat /dev/zero > stick/filler"])
      #expect(try scratch.satchel("device export stick", status: 1).errorCode == "DISK_FULL")
      try scratch.shell("rm stick/filler")
      try scratch.satchel("device export stick")
      try scratch.shell("mount -o remount,ro stick")
      let result = try scratch.satchel("depot import stick", status: 3)
      #expect(result["accepted"] == 1.json)
      #expect(try result.column("warnings", "message")[0].contains("--receipts"))
      try scratch.satchel("depot import stick --receipts other")
      #expect(try scratch.satchel("device receive other stick")["counts"]?["SYNCED"] == 1.json)
    }
  }

  @Test func aFullStoreIsAClearErrorAndARetryWithRoomWorks() throws {
    let scratch = try Scratch()
    try Mount.with(.memory("8m"), at: "depot", in: scratch) {
      try scratch.setUpByCommands()
      try scratch.file("photo", Seeded(5).bytes(1_000_000))
      try scratch.satchel("device add --form pump --set condition=good --photo photo")
      try scratch.satchel("device export stick")
      for room in [0, 300_000] {
        try scratch.run([
          "sh", "-c", "cat /dev/zero > depot/filler; truncate -s -\(room) depot/filler",
        ])
        #expect(try scratch.satchel("depot import stick", status: 1).errorCode == "DISK_FULL")
      }
      try scratch.shell("rm depot/filler")
      #expect(try scratch.satchel("depot import stick")["accepted"] == 1.json)
      #expect(try scratch.satchel("depot check")["photos"] == 1.json)
    }
  }

  @Test func anUnreadableFolderIsMentionedAndBlocksNothing() throws {
    let scratch = try Scratch()
    try scratch.setUpByCommands()
    try scratch.satchel("device export stick")
    // Without these two capabilities, permissions hold for root too.
    let output = try scratch.shell(
      "mkdir -m 0 stick/private; setpriv --bounding-set -dac_override,-dac_read_search satchel depot import stick --store depot --json"
    )
    #expect(try json(output).column("files", "status") == ["imported"])
    #expect(try json(output).column("warnings", "code") == ["NOT_PERMITTED"])
  }
}
