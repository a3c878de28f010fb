import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Synchronization
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct LockedDeviceTests {
  private final class KeyChain: KeyStorage {
    let secret = Mutex(Bytes())

    func save(_ new: Bytes, for store: LockedStore) { secret.withLock { $0 = new } }
    func load(for store: LockedStore) -> Bytes { secret.withLock { $0 } }
  }

  @Test func noAnswerPhotoOrKeyIsReadableInTheFolder() throws {
    let world = try World()
    let keyChain = KeyChain()
    try world.assign("A", details: #"{"village": "secret village"}"#)
    let device = try world.enrol("north", keyStorage: keyChain)
    var photo = try world.photo(200_000, named: "secret name.jpg")
    photo.caption = "secret caption"
    let id = try device.add(
      #"{"condition": "good", "note": "secret answer"}"#, assignment: "A", photos: [photo])
    try world.trip(device)
    _ = try world.depot.amend(id, patch: json(#"{"note": "secret correction"}"#), by: "clerk")
    try device.change(id, #"{"note": "secret proposal"}"#)
    try world.trip(device)
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[0].operation.id, .dismissed, by: "clerk",
      reason: "secret reason")
    try world.trip(device)
    try device.drafts.amend(id, edits: [.set(field: "note", text: "secret draft")])

    #expect(try device.folder.files().contains { $0.name.hasSuffix("-wal") })
    for secret in [
      Bytes("secret"), Bytes("SECRET-KEY"), Bytes("PRIVATE KEY"),
      Bytes(try photo.path.bytes[5000..<5016]),
    ] {
      #expect(try device.folder.filesContaining(secret) == [])
    }
    #expect(try #require(world.depot.reports.show(id).photos[0].path).bytes == photo.path.bytes)
    #expect(
      try DeviceEngine(opening: device.folder) { keyChain }.reports.show(id).content.payload["note"]
        == .string("secret draft"))
    #expect(try device.checker.check().faults == [])
  }

  @Test func theProgramLocksWithArgon2idAtModerateCost() throws {
    let scratch = try Scratch()
    try scratch.satchel("depot init --name Test")
    let code: String = try scratch.satchel("depot invite north --out a.invite").get("code")
    #expect(
      try scratch.satchel("device init --invite a.invite --code", code, status: 1).description
        .contains("--no-lock"))
    try scratch.satchel(
      "device init --invite a.invite --code", code,
      variables: ["SATCHEL_PASSPHRASE": "blue kettle"])
    let lock = try JSONValue(parsing: (scratch.path / "device/keys/sealed.json").bytes)
    #expect(lock["passes"] == 3.json)
    #expect(lock["memoryBytes"] == (256 << 20).json)
    for mark in ["SECRET-KEY", "PRIVATE KEY"] {
      #expect(try (scratch.path / "device").filesContaining(Bytes(mark)) == [])
    }
    #expect(try scratch.satchel("device status", status: 1).errorCode == "STORE_LOCKED")
    #expect(
      try scratch.satchel(
        "device status", status: 1, variables: ["SATCHEL_PASSPHRASE": "red kettle"]
      ).errorCode == "PASSPHRASE_INCORRECT")
    try scratch.file("phrase", "\u{feff}blue kettle\r\n")
    try scratch.satchel("device status --passphrase-file phrase")

    try scratch.file("next", "green pot")
    try scratch.satchel("device lock --passphrase-file phrase --new-passphrase-file next")
    try scratch.satchel("device status --passphrase-file phrase", status: 1)
    #expect(try scratch.satchel("device status --passphrase-file next")["locked"] == true)
  }

  @Test func aKeyFileThatCannotBeReadIsNotCalledDamaged() throws {
    let world = try World()
    let lock = try PassphraseLock("blue", cost: SecretBox.Cost(passes: 1, memoryBytes: 8192))
    let folder = try world.enrol("north", as: "device", keyStorage: lock).folder
    try world.scratch.shell("cd device/keys; rm sealed.json; ln -s sealed.json sealed.json")
    let refusal = try #require(failure { try DeviceEngine(opening: folder) { lock } })
    #expect(refusal.code != .storeDamaged && refusal.message.contains("sealed.json"))
  }

  @Test func lockingAnOpenStoreLeavesNothingReadableWhereverThePowerIsCut() throws {
    let world = try World(inMemory: true)
    try world.assign("A", details: #"{"village": "secret village"}"#)
    let photo = try world.photo(70_000, named: "secret name.jpg")
    let id = try world.device.add(
      #"{"condition": "good", "note": "secret answer"}"#, photos: [photo])
    try world.device.drafts.amend(id, edits: [.set(field: "note", text: "secret draft")])
    let pixels = Bytes(try photo.path.bytes[5000..<5016])
    for step in 0... {
      let folder = try world.snapshot(world.device.folder)
      let (keyChain, faulty) = (KeyChain(), FaultyDisk(.powerCut, atStep: step))
      _ = try? world.open(device: folder) { $0.files = faulty }.lock(with: keyChain)
      try faulty.dropUnflushed()
      let depot = try world.open(depot: world.snapshot(world.depot.folder))
      let (result, drafts) = try depot.recovery.recover(deviceStore: folder, draftsTo: nil)
      #expect([result.tally.accepted, result.tally.photosStored, drafts] == [1, 1, 1])

      var device = try DeviceEngine(opening: folder) { keyChain }
      if !device.isLocked { device = try device.lock(with: keyChain) }
      #expect(try device.reports.show(id).content.payload["note"] == .string("secret draft"))
      #expect(try device.checker.check().faults == [])
      #expect(
        try world.scratch.files(in: folder, holding: ["secret", "SECRET-KEY", "PRIVATE KEY"]) == [],
        "step \(step)")
      #expect(try (folder / "photos").filesContaining(pixels) == [], "step \(step)")
      guard faulty.hasFailed else { return #expect(step > 10) }
    }
  }

  @Test func aProcessFromBeforeTheLockWritesNothingInTheClearAndTheDepotIsTold() throws {
    let world = try World()
    let stale = try world.device
    try world.trip()
    #expect(try world.depot.devices.all().map(\.isLocked) == [false])
    let locked = try world.open(device: stale.folder).lock(with: KeyChain())
    #expect(failure { try stale.add() }?.code == .storeLocked)
    try world.trip(locked)
    #expect(try world.depot.devices.all().map(\.isLocked) == [true])
  }

  @Test(arguments: [true, false]) func theDepotRescuesADeviceThatItNeverHeardFrom(isLocked: Bool)
    throws
  {
    let world = try World()
    let device = try world.enrol("north", keyStorage: isLocked ? KeyChain() : nil)
    let photo = try world.photo()
    let sketch = try world.photo(named: "../sketch")
    let id = try device.add(photos: [photo])
    let draft = try device.drafts.start(.form("pump"))
    try device.drafts.answer(draft, edits: [.set(field: "condition", text: "worn")])
    _ = try device.attachments.attach([sketch], to: draft)
    try device.drafts.amend(id)
    let dead = try world.snapshot(device.folder)
    let before = try dead.files().map { try $0.bytes }

    let (result, drafts) = try world.depot.recovery.recover(
      deviceStore: dead, draftsTo: world.scratch.path / "drafts")
    #expect(result.tally.counts == [1, 0, 0, 0])
    #expect(drafts == 2)
    #expect(!result.leftSomething)
    #expect(try (world.scratch.path / "drafts").files("jsonl").count == 1)
    #expect(try #require(world.depot.reports.show(id).photos[0].path).bytes == photo.path.bytes)
    #expect(try dead.files().map { try $0.bytes } == before)
    let folder = world.scratch.path / "drafts/\(draft)"
    let again = try world.device.adder.add(
      NewReport.batch(saved: (folder / "batch.jsonl").bytes, in: folder)
    ).added[0].reportID
    #expect(
      try world.device.reports.show(again).content.photos.map(\.sha256) == [
        Digest(of: sketch.path.bytes)
      ])
    #expect(try world.trip(device).tally.counts == [0, 0, 0, 1])
  }
}
