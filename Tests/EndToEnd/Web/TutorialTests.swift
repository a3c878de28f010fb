import Foundation
import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

/// Follows docs/tutorial.md. With `SCREENSHOTS` it saves that page's pictures.
@Suite(.failsOnHang) struct TutorialTests {
  private let samples = projectFolder / "samples"
  private let browser: Browser

  init() throws { browser = try Browser(flags: ["--hide-scrollbars"]) }

  private func press(_ buttons: String...) throws {
    let page = try (projectFolder / "docs/tutorial.md").bytes.text
    for button in buttons {
      #expect(page.contains("**\(button)**"))
      try browser.follow(button)
    }
  }

  private func picture(_ name: String, width: Int = 1080) throws {
    guard let folder = ProcessInfo.processInfo.environment["SCREENSHOTS"] else { return }
    try browser.setWidth(width, height: 100)
    let height = try browser.script("return document.documentElement.scrollHeight").number?.int
    try browser.setWidth(width, height: min(height ?? 900, 900))
    try (Path(folder) / "\(name).png").put(browser.screenshot())
    try browser.setWidth(1280)
  }

  @Test func itLeadsFromNothingToAConfirmedReportAndItsTable() throws {
    let (media, home) = try (Scratch(), Scratch())
    _ = try media.folder("STICK")
    let console = try Icon("console", in: home, sticksIn: media.path)
    try browser.open(console.url)
    try browser.type("Water board", into: "Its name")
    try press("Make the depot")
    try picture("sheet")
    try press("Go on")
    try picture("first-steps")
    try press("Forms")
    try browser.type("\(samples / "pump.form.json")", into: "Choose an XLSForm")
    try press("Apply these changes", "Plan")
    try browser.type("\(samples / "assignments.csv")", into: "Upload a table of assignments")
    try browser.see("Apply these changes")
    try picture("plan")
    try press("Apply these changes", "Devices")
    try browser.type("north", at: "[name=account]")
    try press("Write the invite")
    try picture("invite")
    let code = try browser.texts(".code")[0]

    let field = try Icon("field", in: home, sticksIn: media.path)
    try browser.open(field.url)
    try picture("enrol", width: 360)
    try browser.type(code, at: "[name=code]")
    for name in ["passphrase", "again"] {
      try browser.type("blue kettle river", at: "[name=\(name)]")
    }
    try press("Start work")
    try picture("assignments", width: 360)
    try browser.type("market\n", at: "[name=text]")
    _ = try eventually("one assignment") { try browser.texts(".cards h2").count == 1 ? true : nil }
    try press("Start")
    try browser.click("worn")
    try browser.type("212.5", into: "Flow")
    try browser.see("must be at most 200")
    try picture("form", width: 360)
    try browser.type("\u{e011}\u{e017}", into: "Flow")
    try press("Next", "Next")
    try browser.type("\(samples / "photos/pump.jpg")", into: "Choose files")
    try browser.see("pump.jpg")
    try press("Next", "Finish the report", "Sync", "Sync now")
    try browser.see("It is safe to unplug.")
    try picture("sync", width: 360)

    try browser.open(console.base)
    try press("Import")
    try browser.see("1 report is not yet reviewed")
    try picture("import")
    try browser.open(field.base + "sync")
    try press("Sync now")
    try browser.see("1 confirmed")
    try press("Reports")
    #expect(try browser.texts(".cards .badge") == ["✓ Confirmed"])
    try picture("confirmed", width: 360)

    try browser.open(console.base)
    try press("Reports")
    try picture("first-table")
    try browser.saveDownloads(in: home.folder("downloads"))
    try press("Download")
    try browser.click("Download the table")
    _ = try eventually("the download") { try (home.path / "downloads").files("zip").first }
    let row = try home.runPython(
      """
      import json, openpyxl, zipfile
      book = openpyxl.load_workbook(zipfile.ZipFile('downloads/pump.zip').extract('pump.xlsx'))
      row = dict(zip(*book.active.values))
      print(json.dumps([row['serial'], row['condition'], row['flow']]))
      """)
    #expect(row == ["007-A", "worn", 12.5])
  }
}
