import Foundation
import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

/// A data manager with 200 reports, half of them on each version of the form.
@Suite(.failsOnHang, .serialized) struct CleaningBrowserTests {
  private static let outliers = [17: 4000, 60: 9000, 150: 6500]
  private static let misspelt = stride(from: 5, to: 200, by: 20)

  private let world: World
  private let browser: Browser
  private let console: Server
  private let downloads: Path

  init() throws {
    let reports = (0..<200).map { (number: Int) -> Filled in
      let village =
        Self.misspelt.contains(number) ? "Mushi" : ["Moshi", "Same", "Rombo"][number % 3]
      let litres: Int = Self.outliers[number] ?? 20 + number * 7 % 90
      let people: [(String, Int)] = [("f", 20 + number % 50), ("m", number % 17)]
      let day: Int = 1 + number % 28
      let more =
        "<day>2027-03-\(day.padded(2))</day><source>\(1 + number % 2)</source><note>00\(min(number, 198))</note>"
      return Survey.filled(
        "H-\(number.padded(3))", version: 1 + number / 100, village: village, litres: litres,
        people: people, more: more)
    }
    world = try World.surveying(reports, versions: 2)
    downloads = try world.scratch.folder("downloads")
    browser = try Browser()
    console = try Server("depot", in: world.scratch)
    try browser.saveDownloads(in: downloads)
    try browser.open(console.url)
  }

  private func download(_ button: String, _ fileExtension: String) throws -> Path {
    try browser.click(button)
    return try eventually("the download") { try downloads.files(fileExtension).first }
  }

  @Test func slipsAreFoundAcrossARenameAndCorrectedAndAPackageShowsIt() throws {
    try browser.follow("Forms")
    try browser.follow("What changed")
    try browser.look(at: "questions")
    try browser.click("litres is now water")
    try browser.click("village is now place.village")
    try browser.follow("Keep one column")
    try browser.see("The tables follow that")

    // The summary shows the outliers, and a filter finds them in both versions.
    try browser.follow("Reports")
    try browser.follow("Summary")
    try browser.look(at: "summary")
    try browser.choose("Litres a day", under: "Question")
    try browser.see("Maximum\n9000")
    try browser.follow("To these reports")
    try browser.script("document.querySelector('.filters details').open = true")
    try browser.choose("Litres a day", under: "Question")
    try browser.choose("is above", under: "Its answer")
    try browser.type("500", into: "Value")
    try browser.follow("Filter")
    #expect(try browser.texts(".grid tbody th").sorted() == ["H-017", "H-060", "H-150"])
    try browser.look(at: "outliers")

    // One is corrected where it stands, once the form takes the value.
    try browser.click("4000")
    try browser.type("40000", into: "Litres a day")
    try browser.type("A slip of the finger", into: "Reason")
    try browser.click("Save the correction")
    try browser.see("does not fit the form")
    try browser.look(at: "correct-in-place")
    try browser.type("\u{e003}\u{e003}\u{e003}", into: "Litres a day")
    try browser.follow("Save the correction")
    try browser.see("The form has changed these with it: weekly.")
    #expect(try world.names("litres=40", "code=H-017") == ["H-017"])
    let rest = try browser.texts(".grid tbody th")
    try browser.script("document.querySelector('.grid tbody th a').click()")
    try browser.see("To the list")
    try browser.look(at: "report-in-list")
    try browser.follow("Next")
    #expect(try browser.texts("h1") == [rest[1]])

    // Ten villages are corrected in a workbook.
    try browser.open(console.base + "reports?form=pump")
    try browser.look(at: "table")
    try browser.follow("Correct from a table")
    try browser.follow("Download the table")
    try browser.click("With the photos, in one zip file")
    let book = try download("Download the table", "xlsx")
    try world.scratch.change(
      "\(book)", Self.misspelt.map { ("Reports", "H-\($0.padded(3))", "place.village", "Moshi") })
    try world.scratch.resave(["\(book)"], as: "xlsx", in: "saved")
    try browser.open(console.base + "corrections?form=pump")
    try browser.type("Spelt as in the gazetteer", into: "Reason")
    try browser.type(
      "\(world.scratch.path / "saved" / book.name)", into: "Upload the corrected table")
    try browser.see("Correct 10 reports")
    #expect(try browser.texts(".preview tbody tr").count == 10)
    try browser.look(at: "corrections")
    try browser.follow("Correct 10 reports")
    try browser.see("Corrected 10 reports.")
    #expect(try world.names("village=Mushi") == [])

    // A package of one that is ticked shows what was changed, and why.
    try browser.open(console.base + "reports?form=pump&answer=code%3DH-105")
    try browser.script("document.querySelector('tbody input').click()")
    try browser.look(at: "table-ticked")
    try browser.follow("Download these")
    try browser.see("Only the 1 chosen report.")
    let package = try download("Download the package", "zip")
    let verified = try world.scratch.satchel(
      "verify \(package) --view view --depot \(world.depot.signingKey.fingerprint)")
    #expect(verified["status"] == "verified")
    let pages = try (world.scratch.path / "view").filesContaining(Bytes("What it changed"))
    #expect(pages.count == 1)
    #expect(try pages.first?.bytes.text.contains(#"Mushi</td><td class="text">Moshi"#) == true)
  }

  @Test func columnsAreChosenASampleIsDrawnAndTheWeekFitsOnePage() throws {
    try browser.follow("Reports")
    try browser.script("document.querySelector('.menu').open = true")
    for field in ["source", "people.sex"] {
      try browser.script("document.querySelector('[name=show][value=\"\(field)\"]').click()")
    }
    try browser.look(at: "columns")
    try browser.follow("Show these")
    #expect(try browser.texts(".grid thead th").suffix(2) == ["Source", "people › Sex"])

    try browser.follow("Download")
    try browser.type("7", into: "Only a random sample of")
    try browser.follow("Draw it")
    try browser.choose("CSV", under: "As")
    try browser.click("With the photos, in one zip file")
    #expect(
      try download("Download the table", "csv").bytes.text.split(whereSeparator: \.isNewline).count
        == 8)

    try browser.open(console.base + "summary?form=pump&count=note&people=1")
    try browser.see("only once, but not these: 00198 (2)")
    try browser.look(at: "summary-by-person")
    try browser.follow("00198 (2)")
    #expect(try browser.texts(".grid tbody th").sorted() == ["H-198", "H-199"])

    try browser.open(console.base + "week?day=\(world.deviceEnvironment.now().day)")
    try browser.see("All\t200\t200")
    try browser.look(at: "week")
    let printed = try browser.call("/print").string.flatMap { Data(base64Encoded: $0) }
    #expect(
      printed.map { String(decoding: $0, as: UTF8.self).matches(of: /\/Type\s*\/Page\b/).count }
        == 1)
  }

  @Test func reportsThatWaitForOneReasonAreAcceptedTogether() throws {
    for code in ["L-1", "L-2", "L-3"] { try world.device.take(Survey.filled(code)) }
    _ = try world.device.exporter.export(to: world.stick)
    try world.scratch.satchel("depot revoke north")
    _ = try world.depot.importer.importBundles(under: [world.stick])
    try browser.follow("Decide")
    try browser.script("document.querySelector('.together').open = true")
    try browser.see("3 new reports from")
    try browser.type("Made before he left", into: "Reason")
    try browser.look(at: "decide-together")
    try browser.follow("Accept them all")
    try browser.see("Accepted 3 reports.")
    #expect(try world.depot.reports.all().count == 203)
  }
}
