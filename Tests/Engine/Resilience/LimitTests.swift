import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelStorage
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct LimitTests {
  private func nested(_ depth: Int) -> String {
    #"{"condition": "good", "deep": \#(String(repeating: "[", count: depth - 1))\#(String(repeating: "]", count: depth - 1))}"#
  }

  private func sized(_ bytes: Int) -> String {
    #"{"condition":"good","note":"\#(String(repeating: "x", count: bytes - 30))"}"#
  }

  @Test func whateverTheDeviceAcceptsTheDepotImportsAndOneMoreIsRefused() throws {
    let world = try World(inMemory: true)
    let photos = try (0..<1001).map { _ in try world.photo(8) }
    try world.device.add(nested(64))
    try world.device.add(sized(1_000_000), photos: Array(photos.dropLast()))
    #expect(try world.trip().tally.counts == [2, 0, 0, 0])
    #expect(try world.device.states() == [.synced, .synced])
    for (answers, photos, name) in [
      (nested(65), [], "nesting"), (sized(1_000_001), [], "answers"),
      (sized(100), photos, "photos"),
    ] {
      let error = failure { try world.device.add(answers, photos: photos) }
      #expect(error?.code == .limitExceeded)
      #expect(error?.message.contains(name) == true)
    }
  }

  @Test func aHugeOrHugelyWidePhotoIsRefusedUnread() throws {
    let world = try World()
    try world.scratch.shell("truncate -s \(2 << 30 + 1) huge.bin")
    var wide = try (projectFolder / "samples/photos/pump.jpg").bytes
    let frame = try #require(wide.firstRange(of: [0xff, 0xc0])).lowerBound
    wide.replaceSubrange(frame + 5..<frame + 9, with: [0x40, 0, 0x40, 0])
    for path in [world.scratch.path / "huge.bin", try world.scratch.file("wide.jpg", wide)] {
      #expect(failure { try world.device.add(photos: [NewPhoto(path)]) }?.code == .limitExceeded)
    }
  }

  @Test(arguments: ["age header", "manifest", "members", "page", "photo", "nesting"])
  func aFileThatPassesALimitIsRefusedByNameUnderACapOnMemory(name: String) throws {
    let world = try World()
    let forger = try Forger(world, as: world.device)
    func container(_ manifest: Bytes, claiming size: Int? = nil) throws -> Bytes {
      var archive = Bytes()
      let writer = try ArchiveWriter(.ustar) { archive += $0 }
      for (name, content) in [
        ("manifest.json", manifest),
        ("manifest.json.sig", forger.keys.signing.sign(manifest, as: .manifest).armoured),
      ] {
        try writer.begin(name, size: size ?? content.count)
        try content.withUnsafeBytes(writer.write)
        if size != nil { break }
      }
      if size == nil { try writer.finish() }
      return try encrypt(archive, for: .recipient(world.depot.recipient))
    }
    func listing(_ name: String, size: Int, count: Int = 1) throws -> Bytes {
      let member = #"{"name":"\#(name)","size":\#(size),"sha256":"\#(Digest(of: []))"}"#
      let start =
        #"{"v":1,"kind":"bundle","depotId":"\#(world.depot.id)","sender":"\#(forger.header.sender)","addressee":"","members":["#
      return try container(
        Bytes(start + Array(repeating: member, count: count).joined(separator: ",") + "]}"))
    }
    let bytes =
      switch name {
      case "age header":
        Bytes("age-encryption.org/v1\n" + String(repeating: "-> other stanza\n\n", count: 5000))
      case "manifest": try container([123], claiming: 32_000_001)
      case "members": try listing("a", size: 0, count: 100_001)
      case "page": try listing("operations/0001.jsonl", size: 8_000_001)
      case "photo": try listing("photos/a", size: 2 << 30 + 1)
      default: try container(Bytes(repeating: 91, count: 1_000_000))
      }
    try world.scratch.file("stick/a.satchel", bytes)
    let result = try world.scratch.run([
      "sh", "-c", "ulimit -d 190000; satchel depot import stick --store depot --json",
    ])
    #expect(
      result.status == 3,
      "\(result.output)\(result.errors)")
    #expect(
      try result.json.column("files", "code") == ["LIMIT_EXCEEDED"],
      "\(result.output)\(result.errors)")
    #expect(try result.json.column("files", "message")[0].contains(name))
  }

  @Test func anInviteThatAsksForTooMuchScryptIsRefusedBeforeAnyIsDone() throws {
    let world = try World()
    let invite = try world.invite("north")
    try invite.path.edit { $0.replace(Bytes(" 15\n"), with: Bytes(" 21\n"), maxReplacements: 1) }
    #expect(failure { try world.enrol(invite) }?.code == .limitExceeded)
  }

  @Test func anOperationOverALimitIsRejectedAlone() throws {
    let world = try World()
    let forger = try Forger(world, as: world.device)
    let good = try forger.operation().line()
    let large = try JSONValue(parsing: forger.operation().line()).adding(
      .record(["payload": json(sized(1_000_001))])
    ).line
    #expect(
      try world.depot.importer.importBundles(under: [
        forger.bundle(lines: [large, good].map(forger.signed))
      ])
      .tally.counts == [1, 0, 1, 0])
  }
}
