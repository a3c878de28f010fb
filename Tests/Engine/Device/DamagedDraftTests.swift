import SatchelCore
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct DamagedDraftTests {
  private let world: World
  private let damaged: ReportID
  private let photo: NewPhoto

  init() throws {
    world = try World()
    photo = try world.photo()
    damaged = try world.device.drafts.start(.form("pump"))
    try world.device.drafts.answer(damaged, edits: [.set(field: "note", text: "still legible")])
    _ = try world.device.attachments.attach([photo], to: damaged)
    try world.device.drafts.answer(
      world.device.drafts.start(.form("pump")), edits: [.set(field: "note", text: "whole")])
    try world.device.add()
    try world.scratch.shell(
      "sqlite3 device/device.sqlite 'UPDATE reports SET sealed_draft = substr(sealed_draft, 2) WHERE number = 1'"
    )
  }

  @Test func itIsNamedAndHoldsBackNoOtherRescue() throws {
    let result = try world.scratch.satchel("depot recover device --drafts rescued", status: 3)
    #expect(try result.get("accepted") == 1)
    #expect(try result.column("warnings", "message").map { $0.contains("\(damaged)") } == [true])
    let rescued = world.scratch.path / "rescued"
    #expect(try rescued.filesContaining(Bytes("whole")).count == 2)
    #expect(try rescued.filesContaining(Bytes("still legible")).count == 1)
    #expect(try rescued.filesContaining(photo.path.bytes).count == 1)
  }

  @Test func discardingItSetsItsBytesAndPhotosAside() throws {
    #expect(
      failure { try world.device.reports.show(damaged) }?.remedy == .discardDamagedDraft(damaged))
    try world.device.drafts.discard(damaged)
    #expect(try world.device.states() == [.draft, .pending])
    #expect(try world.device.checker.check().faults == [])
    let aside = try world.device.folder / "set-aside"
    #expect(try aside.filesContaining(Bytes("still legible")).count == 1)
    let picture = try photo.path.bytes
    #expect(try aside.filesContaining(picture).count == 1)
  }

  /// The kernel fails one read of the database after another, as a loose cable would.
  @Test func givingUpTakesNoPassingReadErrorForDamage() throws {
    let id = try world.device.add(
      JSONValue.record(["condition": "good", "note": String(repeating: "x", count: 20_000)])
        .description)
    let store = try world.snapshot(world.device.folder)
    try world.scratch.satchel("device status --store \(store)")
    let output = try world.scratch.shell(
      """
      check="satchel device check --give-up --store \(store)"
      strace -f -P \(store)/device.sqlite -e trace=pread64 -o calls $check >/dev/null || true
      for n in $(seq $(grep -c pread64 calls)); do
        strace -f -P \(store)/device.sqlite -e inject=pread64:error=EIO:when=$n..$((n + 1)) -o /dev/null $check 2>&1 || true
      done
      """)
    #expect(output.contains("malformed") || output.contains("I/O error"))
    #expect(try world.open(device: store).summary(id).state == .pending)
    #expect(!disk.exists(store / "set-aside"))
  }
}
