import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelProcess
import Testing

@testable import TestSupport

/// Checking, forwarding, syncing over a network and erasing a row of the plan, with no terminal.
@Suite(.failsOnHang) struct UpkeepScreenTests {
  private let world: World
  private let browser: Browser

  init() throws {
    world = try World.forPhones()
    browser = try Browser()
  }

  private func damagePhoto(in store: Path) throws {
    try #require((store / "photos").files().first).zero(0..<10)
  }

  @Test func aLaptopSyncsWithTheAddressThatIsTypedAndKeepsIt() throws {
    try world.device.take(Filled("1"))
    let depot = try SyncServer(
      store: world.depot.folder, at: Endpoint(loopbackPort: 0), takingTokens: false,
      environment: Environment()
    ) { _ in }
    defer { depot.stop() }
    let app = try Server("device", in: world.scratch)
    try browser.open(app.url)
    try browser.follow("Sync")
    try browser.script("document.querySelector('details').open = true")
    try browser.type(depot.url, into: "The depot")
    try browser.follow("Sync over the network")
    try browser.see("1 confirmed")
    try browser.look(at: "sync-network")

    let again = try Server("device", in: world.scratch)
    try browser.open(again.url)
    try browser.follow("Sync")
    #expect(
      try browser.script("return document.querySelector('[name=url]').value").string == depot.url)
    let route = try world.scratch.run([
      "curl", "-s", "--noproxy", "*", "\(depot.url)/v1/assignments",
    ])
    #expect(try route.json.errorCode == "NOT_FOUND")
  }

  @Test func anInspectorFindsADamagedPhotoAndGoesOnWithoutIt() throws {
    try world.device.add(#"{"flow": 1}"#, photos: [world.photo()])
    try damagePhoto(in: world.device.folder)
    let app = try Server("device", in: world.scratch)
    try browser.open(app.url)
    try browser.follow("Sync")
    try browser.follow("Check this device")
    try browser.follow("Check it now")
    try browser.see("The check has found 1 fault.")
    try browser.look(at: "device-check")
    try browser.script("window.confirm = () => true")
    try browser.follow("Go on without what is damaged")
    try browser.see("Nothing is damaged.")
    try world.trip()
    #expect(try world.device.states() == [.synced])
  }

  @Test func aClerkChecksTheDepot() throws {
    try world.device.add(#"{"flow": 1}"#, photos: [world.photo()])
    try world.trip()
    let console = try Server("depot", in: world.scratch)
    try browser.open(console.url)
    try browser.follow("Upkeep")
    try browser.look(at: "upkeep")
    try browser.follow("Check it now")
    try browser.see("Nothing is damaged.")
    try browser.see("It was last found whole")
    try damagePhoto(in: world.depot.folder)
    try browser.follow("Check it now")
    try browser.see("The check has found 1 fault.")
    try browser.look(at: "depot-check")
  }

  @Test func aClerkForwardsAndNeverSeesTheTokenAgain() throws {
    try world.device.take(Filled("1"))
    try world.device.take(Filled("held", "<flow>plenty</flow>"))
    try world.trip()
    let target = try World.forPhones()
    _ = try target.device
    let server = try target.servePhones()
    let token = try target.phone(of: server).token
    let console = try Server("depot", in: world.scratch)
    try browser.open(console.url)
    try browser.follow("Head office")
    try browser.follow("Forward to Central or Kobo")
    try browser.look(at: "forward-new")
    try browser.type("http://central.invalid/key/t", at: "[name=url]")
    try browser.follow("Use this server")
    try browser.see("Use its https address.")
    try browser.open(console.base + "forward")
    try browser.type("\(server.phonesUrl)/key/\(token)", at: "[name=url]")
    try browser.follow("Use this server")
    try browser.follow("Forward to \(server.phonesUrl.dropFirst("http://".count))")
    try browser.see("Sent 1 submission")
    try browser.see("waits for a decision")
    try browser.look(at: "forward")
    #expect(try browser.script("return document.body.innerHTML").string?.contains(token) == false)
    #expect(try target.device.reports.all().count == 1)
  }

  @Test func aRowOfThePlanIsErasedByItself() throws {
    try world.assign("A", details: #"{"owner": "Amina Example"}"#)
    let console = try Server("depot", in: world.scratch)
    try browser.open(console.url)
    try browser.follow("Plan")
    try browser.look(at: "plan-erase")
    try browser.follow("Erase…")
    try browser.type("She asked", at: "[name=reason]")
    try browser.follow("Erase it for good")
    try browser.see("That row is erased.")
    #expect(try world.depot.folder.filesContaining(Bytes("Amina")) == [])
  }
}
