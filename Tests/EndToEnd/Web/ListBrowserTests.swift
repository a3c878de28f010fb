import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelXForms
import Testing

@testable import TestSupport

@Suite(.failsOnHang, .serialized) struct ListBrowserTests {
  private let world: World
  private let browser: Browser

  init() throws {
    world = try World.withWells()
    browser = try Browser()
  }

  private func finishReport() throws {
    while try !browser.text.contains("Check and finish") { try browser.follow("Next") }
    try browser.follow("Finish the report")
  }

  private func visit(_ well: String, finding condition: String, on laptop: Server) throws {
    try browser.open(laptop.base)
    try browser.click("Visit to a well")
    try browser.click(well)
    try browser.see("Last time it was working.")
    try browser.click(condition)
    try finishReport()
  }

  @Test func aWellIsRegisteredFollowedUpOnTwoLaptopsAndItsConflictSettled() throws {
    let (north, south) = try (world.device, world.enrol("south", as: "second"))
    let first = try Server("device", in: world.scratch)
    let second = try Server("device", in: world.scratch, ["--store", "second"])
    let console = try Server("depot", in: world.scratch)
    try browser.open(first.url)
    try browser.click("New well")
    try browser.type("Market well", into: "What is the well called?")
    try browser.click("Working")
    try finishReport()
    try world.trip(north)

    // The office gives it to the other inspector for the next round.
    try browser.open(console.url)
    try browser.follow("Lists")
    try browser.look(at: "lists")
    try browser.follow("wells")
    try browser.look(at: "list")
    try browser.choose("south", under: "Give them to")
    try browser.follow("Plan 1 visit")
    try browser.look(at: "list-plan")
    try browser.follow("Apply these changes")
    try browser.see("1 new assignment")
    try world.trip(south)

    try visit("Market well", finding: "Dry", on: first)
    try browser.open(second.url)
    try browser.click("Start")
    try browser.see("Last time it was working.")
    try browser.click("Broken")
    try finishReport()
    for device in [north, south] { try world.trip(device) }

    try browser.open(console.base + "review")
    try browser.see("has set condition to “broken”")
    try browser.look(at: "list-conflict")
    try browser.type("Seen later that day", into: "Reason")
    try browser.follow("Take the change")
    try browser.see("0 to decide")
    try browser.follow("Lists")
    try browser.follow("wells")
    try browser.follow("Market well")
    try browser.see("Settled condition as “broken”.")
    try browser.type("Baraka", into: "keeper")
    try browser.type("By telephone", into: "Reason")
    try browser.follow("Save the correction")
    try browser.look(at: "entity")
    for device in [north, south] {
      try world.trip(device)
      #expect(try device.wells().showing("condition", "keeper") == ["Market well|broken|Baraka"])
    }
    try browser.follow("See the report")
    try browser.follow("wells: Market well")
    try browser.follow("Erase…")
    try browser.look(at: "entity-erase")
    try browser.type("Asked to", into: "Reason")
    try browser.follow("Erase it for good")
    #expect(try world.depot.wells() == [])
  }

  @Test func aListIsLoadedSearchedSharedAndDownloaded() throws {
    let console = try Server("depot", in: world.scratch)
    let downloads = try world.scratch.folder("downloads")
    try browser.saveDownloads(in: downloads)
    try browser.open(console.url)
    try browser.follow("Lists")
    try browser.follow("wells")
    let faulty = try world.scratch.file("faulty.csv", "name,label\na,One\na,Two\n")
    try browser.type("\(faulty)", into: "Upload a table of rows")
    try browser.see("a is also in row 2.")
    let rows = (0..<120).map { "<b>Well</b> \($0);Keeper \($0 % 7)\n" }.joined()
    try browser.type(
      "\(world.scratch.file("wells.csv", "Label;Keeper\n" + rows))", into: "Upload a table of rows")
    try browser.see("120 added")
    try browser.look(at: "list-upload")
    try browser.follow("Apply these changes")
    try browser.see("1 to 50 of 120 rows")
    try browser.type("well 119", into: "Search")
    try browser.follow("Filter")
    #expect(try browser.texts(".grid tbody th").map(\.trimmed) == ["<b>Well</b> 119"])
    try browser.script("window.confirm = () => true")
    try browser.follow("Share it with everybody")
    try browser.see("every account gets all its rows")
    try browser.click("Download it as CSV")
    #expect(
      try eventually("the download") { try downloads.files("csv").first }.bytes.lines().count == 121
    )
  }
}
