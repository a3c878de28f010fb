import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelProcess
import SatchelWeb
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct IdleLockTests {
  @Test func screensThatAreLeftAloneLockWithNothingLostAndPhonesStillServed() throws {
    let (world, browser) = try (World(), Browser())
    let lock = try PassphraseLock("blue kettle", cost: SecretBox.Cost(passes: 1, memoryBytes: 8192))
    let device = try world.enrol("north", keyStorage: lock)
    var setup = Screens.Setup()
    setup.environment.now = world.deviceClock.now
    setup.media = try world.scratch.folder("media")
    let screens = try Screens.field(
      store: device.folder, keyStorage: lock, depot: nil, phones: Endpoint(loopbackPort: 0), setup)
    defer { screens.stop() }
    let phone = try device.setUpPhone(of: "helper").serverURL
    let id = try device.drafts.start(.form("pump"))
    try device.drafts.answer(id, edits: [.set(field: "note", text: "secret")])
    let base = String(screens.url.prefix { $0 != "?" })
    try browser.open(screens.url)
    try browser.open(base + "report?id=\(id)")

    // As when a laptop wakes, and is touched.
    world.deviceClock.advance(days: 1)
    try browser.script(
      "const woken = Date.now() + 864e5; Date.now = () => woken; dispatchEvent(new Event('keydown'))"
    )
    try browser.see("This device is locked")
    try browser.look(at: "idle")
    let reply = try world.scratch.run(["curl", "-si", "--noproxy", "*", "\(phone)/formList"]).output
    #expect(reply.hasPrefix("HTTP/1.1 200"))
    try browser.type("blue kettle\n", into: "Passphrase")
    try browser.see("Condition")
    #expect(try browser.script("return location.href").string?.contains("\(id)") == true)
    #expect(try device.reports.show(id).content.payload["note"] == .string("secret"))
  }
}
