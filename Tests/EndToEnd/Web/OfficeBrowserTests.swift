import SatchelArchive
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang, .serialized) struct OfficeBrowserTests {
  private let quarter: Quarter
  private let browser: Browser
  private let console: Server
  private let stick: Path
  private var world: World { quarter.world }
  private var depot: DepotEngine { world.depot }

  init() throws {
    quarter = try Quarter()
    stick = try quarter.world.scratch.folder("media/STICK")
    browser = try Browser()
    console = try Server("depot", in: quarter.world.scratch)
    try browser.open(console.url)
  }

  private func loadPlan() throws {
    try browser.follow("Plan")
    try browser.type("\(quarter.plan)", into: "Upload a table")
    try browser.follow("Apply these changes")
    try browser.see("40 new assignments")
  }

  private func work(_ button: String, at address: String) throws {
    try browser.open(address)
    try browser.follow(button)
    try browser.see("safe to unplug")
  }

  private func arrive() throws {
    try loadPlan()
    try quarter.fieldwork(exportingTo: stick)
    try work("Import", at: console.base)
  }

  private func report(on assignment: String) throws -> ReportID {
    try #require(depot.reports.all().first { $0.assignmentID == assignment }).id
  }

  @Test func aDepotShipsToItsHeadOfficeByClicking() throws {
    try world.device.add(#"{"serial": "WP-1", "condition": "good"}"#, photos: [world.photo()])
    try world.trip()
    let office = try HeadOffice(.embedded)
    try office.trust(world)
    try browser.follow("Head office")
    try browser.see("This depot ships to no head office")
    try browser.look(at: "head-office-none")
    try (stick / "keys.json").put(office.archive.publicKeys.json.pretty)
    try browser.follow("Look again")
    let fingerprint = office.archive.publicKeys.signingKey.fingerprint
    #expect(
      try browser.script("return document.body.innerHTML").string?.contains(fingerprint) == false)
    try browser.type(fingerprint, into: "Its fingerprint")
    try browser.look(at: "head-office-new")
    try browser.follow("Ship to this stick")
    try browser.see("safe to unplug")
    try browser.see("\(stick.name) · ")
    try browser.look(at: "head-office")
    // Under Back up, those words would pass for a backup.
    try browser.follow("Upkeep")
    try browser.see("Back up")
    try browser.look(at: "upkeep-after-shipping")
    #expect(try !browser.text.contains("safe to unplug"))

    try office.take(stick)
    try work("Import", at: console.base)
    try browser.see("A receipt from the head office is taken in")
    try browser.follow("Head office")
    try browser.see("Head office has confirmed everything")
    try office.expectLevel(with: world)
  }

  @Test func aQuarterIsDoneByClicking() throws {
    try browser.see("What to do first")
    try browser.look(at: "overview-new")
    try arrive()
    try browser.see("25 reports are not yet reviewed")
    try browser.see("24\ndone (60%)")
    try browser.look(at: "overview")
    try browser.choose("District", under: "By")
    try browser.see("Highland")
    #expect(try browser.texts(".chart tbody tr") == ["Highland\t24\t16\t3", "Lowland\t16\t8\t0"])

    // Filter, and approve all that fit.
    try browser.follow("Reports")
    try browser.follow("Summary")
    try browser.see("worn\t5\t20%")
    try browser.follow("To these reports")
    try browser.look(at: "reports")
    try browser.type("foret\n", into: "Search")
    try browser.see("1 to 5 of 5 reports")
    try browser.follow("Clear")
    try browser.script("document.querySelector('.filters details').open = true")
    try browser.choose("Lowland", under: "District")
    try browser.follow("Filter")
    try browser.click("All 8 that fit, on every page")
    try browser.look(at: "reports-filtered")
    try browser.follow("Approve")
    try browser.see("Marked 8 reports as approved.")

    // Sort, find the odd one, and send it back. That needs a reason.
    try browser.follow("Clear")
    try browser.follow("Flow (L/min)")
    try browser.follow("Flow (L/min)")
    #expect(try browser.texts(".grid tbody th").first == "Upper Ford Market Q1")
    try browser.follow("Upper Ford Market Q1")
    try browser.click("Send back")
    #expect(try browser.script("return document.activeElement.name") == "reason")
    try browser.type("A hand pump cannot give 120 litres a minute.", into: "Reason")
    try browser.follow("Send back")
    try browser.see("Returned by")
    try browser.follow("Overview")
    try browser.see("It is for North team.")
    try work("Only write receipts", at: console.base)
    _ = try eventually("the news gone") {
      try browser.text.contains("no receipt has carried") ? nil : true
    }

    // The inspector corrects it, and it comes back.
    let field = try Server("device", in: world.scratch)
    try browser.open(field.url)
    try work("Sync now", at: field.base + "sync")
    try browser.follow("Assignments")
    try browser.see("Needs correction")
    try browser.look(at: "returned-list")
    try browser.follow("1 to look at")
    try browser.follow("Open")
    try browser.look(at: "returned")
    try browser.follow("Correct it")
    try browser.see("A hand pump cannot give 120 litres a minute.")
    try browser.type("\u{e010}\u{e003}", into: "Flow")
    for words in ["Next", "Next", "Next", "Finish the report"] { try browser.follow(words) }
    try work("Sync now", at: field.base + "sync")
    try work("Import", at: console.base)
    try browser.open(console.base + "report?id=\(report(on: "Q1-0"))")
    try browser.see("Flow (L/min): from 120 to 12")
    try browser.see("Nobody has reviewed this revision.")
    try browser.look(at: "report")

    // A download says what narrows it.
    try browser.open(console.base + "downloads?filledBy=Baraka")
    try browser.see("All reports filled in by Baraka.")

    // Void the duplicate.
    try browser.follow("Reports")
    try browser.type("twice\n", into: "Search")
    try browser.see("1 to 1 of 1 report")
    try browser.script("document.querySelector('[name=report]').click()")
    try browser.follow("Make void")
    try browser.see("No reports fit.")

    // Download what is left.
    let downloads = try world.scratch.folder("downloads")
    try browser.saveDownloads(in: downloads)
    try browser.follow("Clear")
    try browser.follow("Download")
    try browser.choose("CSV", under: "As")
    try browser.click("The plan’s columns, and its rows with no report")
    try browser.look(at: "download")
    try browser.click("Download the table")
    _ = try eventually("the download") { try downloads.files("zip").first }
    let summary = try world.scratch.runPython(
      """
      import collections, csv, io, json, zipfile
      archive = zipfile.ZipFile('downloads/pump.zip')
      rows = list(csv.DictReader(io.TextIOWrapper(archive.open('pump.csv'), encoding='utf-8-sig')))
      photos = sum(archive.read(row['photos'])[:2] == b'\\xff\\xd8' for row in rows if row['photos'])
      print(json.dumps([collections.Counter(row['review'] for row in rows), photos, max(row['plan.village'] for row in rows)], sort_keys=True))
      """)
    #expect(try summary == json(#"[{"": 16, "approved": 8, "received": 16}, 24, "Upper Ford"]"#))
  }

  @Test func aReportIsEditedOnItsFormMergedAndLinkedToLastQuarters() throws {
    try arrive()
    let id = try report(on: "Q2-3")
    try browser.open(console.base + "report?id=\(id)")
    #expect(try browser.texts("dd li a").contains { $0.hasPrefix("Upper Ford Trough Q1") })
    try browser.follow("Edit the answers")
    try browser.type("x", into: "Flow")
    try browser.see("This must be a number.")
    try browser.look(at: "edit")
    try browser.type("\u{e003}.5", into: "Flow")
    try browser.follow("Next")
    try browser.type(" today", into: "Notes")
    try browser.follow("Next")
    try browser.type("Read again from the photo", into: "Reason")
    try browser.look(at: "edit-finish")
    #expect(try depot.reports.detail(of: id).report.revision == 1)
    try browser.follow("Save the changes")
    try browser.see("Reason: Read again from the photo")

    let device = quarter.devices[0]
    _ = try device.receiver.receive(from: [stick])
    try device.change(id, #"{"flow": 14, "condition": "good"}"#)
    _ = try device.exporter.export(to: stick)
    try work("Import", at: console.base)
    try browser.follow("Decide")
    try browser.look(at: "decide")
    try browser.follow("Compare")
    try browser.look(at: "merge")
    try browser.script("document.querySelector('.proposal textarea').value = 'Measured again'")
    try browser.follow("Keep these choices")
    try browser.see("The two versions are merged.")
    #expect(
      try depot.payload(id)
        == json(
          #"{"serial": "WP-103", "condition": "good", "flow": 14, "notes": "No faults seen today"}"#
        ))
  }

  @Test func theMapDrawsReportsOpenPointsAndTilesFromAStick() throws {
    try arrive()
    try world.scratch.file("media/STICK/broken.mbtiles", "not a map")
    try world.scratch.shell(
      """
      /usr/bin/python3 - <<'END'
      import io, math, sqlite3
      from PIL import Image
      db = sqlite3.connect('media/STICK/district.mbtiles')
      db.executescript("CREATE TABLE metadata (name, value); CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data)")
      db.execute("INSERT INTO metadata VALUES ('attribution', '<b>Made-up</b> tiles')")
      tile = io.BytesIO()
      Image.new('RGB', (256, 256), '#cfe3c4').save(tile, 'PNG')
      # The one tile of level 6 that holds 1.1 south, 35.2 east. Its row counts from the south.
      db.execute("INSERT INTO tiles VALUES (6, 38, 31, ?)", [tile.getvalue()])
      db.commit()
      END
      """)
    try browser.follow("Map")
    try browser.see("24 reports")
    try browser.see("16 open points of the plan")
    _ = try eventually("the marks") { try browser.texts("#map .spot.planned").isEmpty ? nil : true }
    try browser.script("document.querySelector('#map .spot:not(.planned)').click()")
    try browser.see("Received")
    try browser.look(at: "map")
    try browser.follow("Use broken.mbtiles")
    try browser.see("is not an MBTiles file")
    try browser.follow("Use district.mbtiles")
    try browser.follow("Show it")
    try browser.see("Made-up tiles")
    _ = try eventually("a tile") {
      try browser.script(
        "return [...document.querySelectorAll('.leaflet-tile')].some(t => t.naturalWidth == 256)")
        == true ? true : nil
    }
    try browser.follow("Use a plain background")
    #expect(try depot.mapBackground.tiles() == nil)
  }

  @Test func theDailyWorkNeedsNoTerminal() throws {
    try arrive()
    try browser.follow("Devices")
    try browser.type(
      "\(world.scratch.file("team.csv", "account;name;role\nhill;Hill team;\noffice;Regional office;supervisor"))",
      into: "Upload a table of the team")
    try browser.click("Write 2 invites")
    try browser.see("Write the codes down now")
    try browser.look(at: "devices-codes")
    try world.scratch.satchel(
      "device init --no-lock --store hill --invite \(stick / "hill.invite") --code",
      browser.texts(".paper code")[0])
    try browser.follow("Devices")
    try browser.see("Regional office office\tSupervisor")
    try browser.see("Never heard from.")
    try browser.follow("Make a token")
    let secret = try browser.texts(".code")[0]
    #expect(try depot.tokens.account(withToken: secret)?.name == "hill")
    try browser.follow("Devices")
    try browser.look(at: "devices")
    try browser.follow("Revoke the token")
    #expect(try depot.tokens.account(withToken: secret) == nil)

    // The south team leaves, and its open work goes to the hill team.
    try browser.follow("Revoke the account")
    try browser.see("South team is revoked.")
    try browser.follow("Plan")
    try browser.look(at: "plan")
    try browser.choose("South team", under: "Inspector")
    try browser.follow("Filter")
    try browser.follow("Open 5")
    try browser.click("All 5 that fit, on every page")
    try browser.choose("Hill team", under: "Give them to")
    try browser.follow("Move them")
    try browser.see("Gave 5 assignments to Hill team.")
    try browser.follow("Plan")
    try browser.follow("Overdue 3")
    try browser.script("document.querySelector('[data-tick-all]').click()")
    try browser.follow("Cancel them")
    #expect(
      try depot.assignments.all().list.filter(\.isCancelled).map(\.assignment.id).sorted() == [
        "Q2-0", "Q2-5", "Q2-6",
      ])

    try browser.follow("Forms")
    try browser.look(at: "forms")
    try browser.follow("Retire")
    try browser.follow("Retire it all the same")
    #expect(try depot.forms.catalog().startable.isEmpty)

    try browser.follow("Upkeep")
    try browser.type("\u{e010}0", into: "Days of silence")
    try browser.follow("Save the settings")
    #expect(try depot.settings.current().quietDays == 210)
    #expect(try depot.settings.current().quarantineBytes == 4 << 30)
    try browser.follow("Back up")
    try browser.see("The last backup was at")
    try browser.look(at: "upkeep")
    try world.scratch.satchel(
      "depot restore --store restored \(stick / "satchel-backup-\(depot.id.short)")")
    try browser.follow("The fingerprint sheet")
    try browser.see(depot.signingKey.fingerprint)
    try browser.look(at: "sheet")
  }

  @Test func aReportIsErasedAndTheLedgerStampedByClicking() throws {
    try arrive()
    let id = try report(on: "Q1-0")
    try browser.open(console.base + "report?id=\(id)")
    try browser.follow("Erase…")
    try browser.see("which has not yet confirmed")
    try browser.look(at: "erase")
    try browser.type("Asked to", into: "Reason")
    try browser.follow("Erase it for good")
    try browser.see("is erased.")
    try browser.look(at: "erased")
    try browser.follow("Go on")
    try browser.see("All 24")

    let scratch = world.scratch
    let downloads = try scratch.folder("downloads")
    try browser.saveDownloads(in: downloads)
    try browser.follow("Upkeep")
    try browser.click("Download a request")
    let request = try eventually("the request") { try downloads.files("tsq").first }
    try TimeStampAuthority(in: scratch).answer("\(request)", as: "reply.tsr")
    try browser.type("\(scratch.path)/reply.tsr", into: "Upload the reply")
    try browser.see("Packages carry it from now on.")
    try browser.look(at: "stamped")

    let package = try depot.evidence.write(
      of: nil, to: scratch.path / "case.zip", withWholeLedger: true
    ).path
    try browser.follow("Check a package")
    try browser.type(depot.signingKey.fingerprint, into: "The depot")
    try browser.script("document.querySelector('details').open = true")
    try browser.type((scratch.path / "tsa/root.pem").bytes.text, into: "The certificate")
    try browser.type("\(package)", into: "Choose a package")
    try browser.see("Existed by")
    try browser.look(at: "verify-stamped")

    try scratch.satchel(
      "verify case.zip --view view --tsa tsa/root.pem --depot", depot.signingKey.fingerprint)
    let pages = [
      "index.html", "data/pages/\(try report(on: "Q1-1")).html", "data/pages/keys.html",
      "data/pages/statement.html",
    ]
    for (number, page) in pages.enumerated() {
      try browser.open("file://\(scratch.path)/view/\(page)")
      try browser.see("Drawn by the verifier")
      try browser.look(at: "package-\(number)")
    }
  }
}
