import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelWeb
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct CorrectionScreenTests {
  private func console(of world: World) throws -> Screens {
    var setup = Screens.Setup()
    setup.media = try world.scratch.folder("media")
    return try Screens.console(store: world.depot.folder, clerk: "clerk", setup)
  }

  private func open(_ id: ReportID, on console: Screens) throws -> Browser {
    let browser = try Browser()
    let url = console.url
    try browser.open(url)
    try browser.open(String(url.prefix { $0 != "?" }) + "report?id=\(id)")
    return browser
  }

  @Test func oneClerksUnsavedEditIsNotPartOfAnothers() throws {
    let world = try World()
    let id = try world.device.add(#"{"condition": "good", "note": "first"}"#)
    try world.trip()
    let console = try console(of: world)
    defer { console.stop() }
    let (one, other) = try (open(id, on: console), open(id, on: console))
    try one.follow("Edit the answers")
    try one.type(" unsaved", at: "[data-field=note] :is(input, textarea)")
    try one.script("document.querySelector('main button.primary').click()")
    try one.see("What changes")

    try other.follow("Edit the answers")
    try other.type("7", at: "[data-field=flow] input")
    try other.script("document.querySelector('main button.primary').click()")
    try other.see("What changes")
    try other.type("Measured", into: "Reason")
    try other.follow("Save the changes")
    #expect(
      try world.depot.payload(id) == json(#"{"condition": "good", "note": "first", "flow": 7}"#))
  }

  @Test func aReportMovesToAnotherAssignmentOnlyAfterThatIsShown() throws {
    let world = try World()
    for name in ["A", "B"] { try world.assign(name) }
    let id = try world.device.add(assignment: "A")
    try world.trip()
    let console = try console(of: world)
    defer { console.stop() }
    let browser = try open(id, on: console)
    try browser.script("document.querySelector('details:has([name=assignment])').open = true")
    try browser.type("B", at: "details [name=assignment]")
    try browser.follow("Show what changes")
    try browser.look(at: "move")
    #expect(try world.depot.reports.all().map(\.assignmentID) == ["A"])
    try browser.type("Wrong pump", into: "Reason")
    try browser.follow("Move it")
    #expect(try world.depot.reports.all().map(\.assignmentID) == ["B"])
  }
}
