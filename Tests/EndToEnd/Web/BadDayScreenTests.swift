import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelWeb
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct BadDayScreenTests {
  @Test func aRestoredDepotsQuestionsAreAnsweredAndAVisitIsErasedOnTheConsole() throws {
    let world = try World()
    try world.assign("A", details: #"{"owner": "Amina Example"}"#)
    let id = try world.device.add(assignment: "A")
    let second = try world.enrol("north")
    try second.add(assignment: "A")
    try world.trip(second)
    try world.trip()
    _ = try world.depot.backups.backUp(to: world.scratch.path / "backup")
    let depot = try DepotCreator(in: world.unique("new"), environment: world.depotEnvironment)
      .restore(from: world.scratch.path / "backup").depot

    var setup = Screens.Setup()
    setup.media = try world.scratch.folder("media")
    let console = try Screens.console(store: depot.folder, clerk: "clerk", setup)
    defer { console.stop() }
    let browser = try Browser()
    let base = String(console.url.prefix { $0 != "?" })
    try browser.open(console.url)
    try browser.look(at: "restored")

    try browser.open(base + "devices")
    try browser.look(at: "restored-devices")
    try browser.follow("All who should be are revoked")
    #expect(try depot.questions.open() == [.theft])

    try browser.open(base + "upkeep")
    try browser.look(at: "restored-upkeep")
    try browser.script("window.confirm = () => true")
    try browser.type("\(World.recoveryCode)", at: "#keys input[name=code]")
    try browser.follow("Replace the keys")
    try browser.see("The keys are replaced.")
    #expect(try world.open(depot: depot.folder).signingKey != world.depot.signingKey)
    #expect(try world.open(depot: depot.folder).questions.open() == [])

    try browser.open(base + "erase?id=\(id)")
    try browser.look(at: "erase-with-row")
    try browser.script("document.querySelector('[name=row]').checked = true")
    try browser.type("She asked", at: "[name=reason]")
    try browser.follow("Erase it for good")
    try browser.see("Out of reach")
    #expect(try !depot.folder.files().contains { try $0.bytes.text.contains("Amina") })
  }
}
