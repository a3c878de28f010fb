import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang, .serialized) struct IconTests {
  private let samples = projectFolder / "samples"
  private let media: Scratch
  private let stick: Path

  init() throws {
    media = try Scratch()
    stick = try media.folder("STICK")
  }

  /// French comes from the browser, and Arabic from the foot of the page.
  @Test(arguments: ["fr", "ar"])
  func emptyMachinesComeToAConfirmedReportByClicking(code: String) throws {
    let words = try Language(code: code)
    let browser = try Browser(flags: ["--accept-lang=\(code == "fr" ? "de,fr-SN" : "de")"])
    func press(_ buttons: String...) throws {
      for button in buttons { try browser.follow(words[button]) }
    }
    func look(at name: String) throws {
      try browser.look(at: "\(code)-\(name)")
      #expect(
        try browser.text.matches(of: /\b(the|and|is|not|with|of|to|has)\b/).map { "\($0.0)" } == [],
        "\(name)")
    }
    let (office, laptop) = try (Scratch(), Scratch())

    let console = try Icon("console", in: office, sticksIn: media.path)
    try browser.open("file://\(console.page)")
    _ = try eventually("the console") { try? browser.texts("footer button").first }
    if code == "ar" { try browser.follow(words.name) }
    #expect(try browser.script("return document.dir") == (code == "ar" ? "rtl" : "ltr"))
    try look(at: "welcome")
    try browser.type("Eau", into: words["Its name, such as that of your office"])
    try press("Make the depot")
    try look(at: "recovery-sheet")
    #expect(try browser.texts(".code")[0].count == 34)
    try press("Go on")
    try look(at: "first")
    try press("Forms")
    try browser.type(
      "\(samples / "pump.form.json")", into: words["Choose an XLSForm, XForm or JSON"])
    try press("Apply these changes", "Plan")
    try browser.type(
      "\(office.file("bad.csv", "id;account;form;due\n1;north;pmp;soon"))",
      into: words["Upload a table of assignments"])
    try browser.see(words["Correct the cells named above, then give the file again."])
    try look(at: "plan-faults")
    try browser.type("\(samples / "assignments.csv")", into: words["Upload a table of assignments"])
    try press("Apply these changes", "Devices")
    try browser.type("north", at: "[name=account]")
    try press("Write the invite")
    let inviteCode = try browser.texts(".code")[0]

    let field = try Icon("field", in: laptop, sticksIn: media.path)
    try browser.open(field.url)
    try browser.type("2222-2222-2222-2222", at: "[name=code]")
    try press("Start work")
    try browser.see(words["Either give a passphrase, or choose not to lock them."])
    try browser.click(words["Do not lock them"])
    try press("Start work")
    try browser.see(words["That code does not open it."])
    try look(at: "enrol")
    try browser.type(String(repeating: "\u{e003}", count: 19) + inviteCode, at: "[name=code]")
    try press("Start work")
    try look(at: "assignments")
    try browser.type("MARKET ford\n", at: "[name=text]")
    _ = try eventually("one assignment") {
      try browser.texts(".cards h2") == ["Market square pump"] ? true : nil
    }
    try press("Start")
    try browser.click("worn")
    try browser.type(code == "fr" ? "212,5" : "٢١٢٫٥", into: "Flow")
    try browser.see(speaking(words) { tr("must be at most \(200)") })
    try look(at: "form")
    try browser.type("\u{e011}\u{e017}", into: "Flow")
    try press("Next", "Next")
    try browser.type("\(samples / "photos/pump.jpg")", into: words["Choose files"])
    try browser.see("pump.jpg")
    try press("Next")
    try browser.see(code == "fr" ? "12,5" : "12.5")
    try press("Finish the report", "Sync", "Sync now")
    try browser.see(words["It is safe to unplug."])
    try look(at: "sync")

    try browser.open(console.base)
    try press("Import")
    try browser.see(words["It is safe to unplug."])
    try look(at: "overview")
    for page in ["Reports", "Plan", "Map", "Decide", "Forms", "Devices", "Upkeep"] {
      try browser.open(console.base + (page == "Decide" ? "review" : page.lowercased()))
      try look(at: page.lowercased())
    }
    try browser.open(console.base + "reports")
    try browser.follow("Market square pump")
    try look(at: "report")

    try browser.open(field.base + "sync")
    try press("Sync now")
    try browser.see(words["A receipt has come from the depot."])
    try press("Reports")
    #expect(try browser.texts(".cards .badge") == ["✓ \(words["Confirmed"])"])
    try look(at: "confirmed")
  }

  @Test func aSecondPressLetsTheSameUserBackInAndTheButtonClosesIt() throws {
    let (home, browser) = try (Scratch(), Browser())
    let first = try Icon("console", in: home, sticksIn: media.path)
    try home.shell("curl -s --noproxy '*' '\(first.url)'; sleep 1")
    try browser.open(first.url)
    try browser.see("This address works only once.")

    let second = try Icon("console", in: home, sticksIn: media.path)
    #expect(try second.process.finish().status == 0 && second.base == first.base)
    #expect(try home.shell("find .local/share/satchel/.satchel-running -perm /077") == "")
    try browser.open(second.url)
    try browser.follow("Close Satchel")
    try browser.see("Satchel is closed")
    #expect(try first.process.finish().status == 0)

    // What a dead battery leaves behind is in nobody's way, and another version takes over.
    _ = try Icon("console", in: home, sticksIn: media.path)
    let old = try Icon("console", in: home, sticksIn: media.path)
    try home.shell(#"sed -i 's/"program":"/&0/' .local/share/satchel/.satchel-running/*.json"#)
    let new = try Icon("console", in: home, sticksIn: media.path)
    #expect(try old.process.finish().status == 0 && new.base != old.base)
  }

  @Test func aSharedLaptopOffersItsAccountsAndLocksEachInTurn() throws {
    let (world, home, browser) = try (World(), Scratch(), Browser())
    try world.assign("A")
    let icon = try Icon("field", in: home, sticksIn: media.path)
    try browser.open(icon.url)
    try browser.see("Plug in the stick with your invite.")
    let codes = try [("north", "North team"), ("south", "South team")].map {
      try world.depot.invites.write(Invitee(account: $0, name: $1), to: stick / "\($0).invite").code
    }
    try browser.follow("Look again")
    try browser.click("north.invite")
    try browser.type("\(codes[0])", into: "Its code")
    try browser.look(at: "enrol")
    try browser.type("two words", into: "Passphrase")
    try browser.follow("Start work")
    try browser.see("The two passphrases differ.")
    for field in ["Passphrase", "The same again"] { try browser.type("two words", into: field) }
    try browser.follow("Start work")
    #expect(try browser.texts(".cards h2") == ["A"])

    try browser.follow("North team")
    try browser.follow("Open")
    try browser.see("This device is locked")
    try browser.follow("I have forgotten it")
    try browser.look(at: "forgotten")
    try browser.follow("Copy my work to this stick")
    try browser.see("ask for a new invite")
    try world.scratch.shell("ln -s '\(media.path)' media")
    let console = try Server("depot", in: world.scratch)
    try browser.open(console.url)
    try browser.follow("Devices")
    try browser.follow("Rescue \(stick.files("recovery")[0].folder.name)")
    try browser.see("Write its person a new invite.")
    try browser.look(at: "rescue")
    #expect(try world.depot.devices.all().map(\.account) == ["north"])

    try browser.open(icon.base + "accounts")
    try browser.follow("Add another person")
    try browser.click("south.invite")
    try browser.type("\(codes[1])", into: "Its code")
    try browser.click("Do not lock them")
    try browser.follow("Start work")
    try browser.see("Nothing received yet.")
    try browser.follow("A thief could read your reports. Lock them with a passphrase.")
    for field in ["Passphrase", "The same again"] {
      try browser.type("three more words", into: field)
    }
    try browser.look(at: "lock")
    try browser.script("document.querySelector('main button').click()")
    try browser.see("Nothing received yet.")
    try home.satchel("device status --store .local/share/satchel/device-2", status: 1)
    try browser.follow("Sync")
    try browser.follow("Make room")
    try browser.look(at: "room")

    try browser.open(Icon("field", in: home, sticksIn: media.path).url)
    #expect(try browser.texts(".cards h2") == ["North team", "South team"])
    try browser.look(at: "accounts")
    try browser.script("document.querySelector('.cards button').click()")
    try browser.type("two words\n", into: "Passphrase")
    try browser.see("Find an assignment")
    try home.satchel("device status --store .local/share/satchel/device", status: 1)
  }

  @Test func aMachineWithNoDepotChecksAPackageAndRestoresABackup() throws {
    let (world, home, browser) = try (World(), Scratch(), Browser())
    let id = try world.device.add(photos: [world.photo()])
    try world.trip()
    let zip = try world.depot.evidence.write(of: [id], to: world.unique("case.zip")).path
    let bag = try world.depot.evidence.write(of: [id], to: stick / "altered").path
    try bag.files("json")[0].put(Bytes("{}"))
    _ = try world.depot.backups.backUp(to: stick / "backup")
    let icon = try Icon("console", in: home, sticksIn: media.path)
    try browser.open(icon.url)
    try browser.follow("Check a package")
    try browser.type("\(zip)", into: "Choose a package")
    try browser.see("is whole, but NOT verified.")
    try browser.type(
      "\(world.depot.signingKey.fingerprint)\t", at: "[data-upload] [name=fingerprint]")
    try browser.see("is verified.")
    try browser.look(at: "verify")
    try browser.follow("Check altered")
    try browser.see("altered does not verify.")

    try browser.open(icon.base)
    try browser.type("\(World.recoveryCode)", into: "Recovery code")
    try browser.follow("Restore backup")
    try browser.see("The depot is restored.")
    try browser.open(icon.base)
    try browser.see("1 report is not yet reviewed")
  }
}
