import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelProcess
import Testing

@testable import SatchelApp
@testable import SatchelWeb
@testable import TestSupport

@Suite(.failsOnHang, .serialized) struct ColleagueBrowserTests {
  /// As a person does who has gone past its warning.
  private func browser() throws -> Browser { try Browser(flags: ["--ignore-certificate-errors"]) }

  @Test(.rule("S3")) func threeColleaguesWorkAtOnce() throws {
    let world = try World()
    let id = try world.device.add(#"{"condition": "good", "note": "first"}"#)
    try world.trip()
    let server = try Server("depot", in: world.scratch, ["--lan", "127.0.0.1:0"])
    let report = try server.printed.get("lanUrl") + "report?id=\(id)"
    let (asha, baraka, chausiku) = try (browser(), browser(), browser())

    // The manager's link comes from the command line, and she makes the others.
    try asha.open(world.scratch.satchel("depot staff add Asha --role manager").get("joinUrl"))
    try asha.follow("Upkeep")
    try asha.look(at: "upkeep-manager")
    try asha.follow("Backups, keys and colleagues need the recovery code.")
    try asha.type("\(World.recoveryCode)", into: "Recovery code")
    try asha.follow("Go on")
    try asha.follow("See who may")
    for (name, role, browser) in [("Baraka", "Reviewer", baraka), ("Chausiku", "Viewer", chausiku)]
    {
      try asha.type(name, at: "[name=colleague]")
      try asha.choose(role, under: "Role")
      try asha.follow("Make their link")
      try asha.look(at: "staff-link")
      try browser.open(#require(asha.texts("main code").first))
      try browser.see("\(name) (\(role))")
      try asha.follow("Done")
    }
    try asha.look(at: "staff")

    for browser in [asha, baraka, chausiku] { try browser.open(report) }
    try asha.follow("Edit the answers")
    try asha.type(" unsaved", at: "[data-field=note] :is(input, textarea)")
    try asha.script("document.querySelector('main button.primary').click()")
    try asha.see("What changes")
    try baraka.follow("Edit the answers")
    try baraka.type("7", at: "[data-field=flow] input")
    try baraka.script("document.querySelector('main button.primary').click()")
    try baraka.see("What changes")
    try baraka.type("Measured", into: "Reason")
    try baraka.follow("Save the changes")
    #expect(
      try world.depot.payload(id) == json(#"{"condition": "good", "note": "first", "flow": 7}"#))
    try chausiku.open(report)
    try chausiku.see("by Baraka")
    try chausiku.look(at: "report-viewer")
    try chausiku.follow("Reports")
    try chausiku.look(at: "table-viewer")

    try world.scratch.satchel("depot staff revoke chausiku")
    try chausiku.open(report)
    try chausiku.see("Ask for a new link.")
    #expect(
      try world.scratch.satchel("depot staff list").column("staff", "revoked") == [
        "false", "false", "true",
      ])
  }

  @Test(.rule("S4")) func aBoxIsUnlockedFromAPhoneAndSyncsAStickByItself() throws {
    let world = try World()
    let device = try world.enrol(
      "north", as: "device", keyStorage: PassphraseLock("a long passphrase"))
    try device.add()
    let phone = try browser()
    try phone.setWidth(360)
    var port = "0"
    do {
      let box = try Server("device", in: world.scratch, ["--lan", "127.0.0.1:0"])
      try phone.open(box.printed.get("joinUrl"))
      try phone.see("This device is locked")
      port = try String((box.printed.get("lanUrl") as String).split(separator: ":")[2].dropLast())
    }

    // After a power cut the phone is still known, and a stick waits for the passphrase.
    let box = try Server("device", in: world.scratch, ["--lan", "127.0.0.1:\(port)"])
    let stick = try world.scratch.folder("media/STICK")
    try phone.open(box.printed.get("lanUrl"))
    try phone.type("a long passphrase", into: "Passphrase")
    #expect(try stick.files() == [])
    try phone.follow("Unlock")
    try phone.see("It is safe to unplug.")
    try phone.snap("box-synced")

    let away = world.scratch.path / "away"
    try disk.rename(stick, to: away, replacing: false)
    try phone.follow("Sync")
    try phone.see("Plug a stick into the box.")
    #expect(try world.depot.importer.importBundles(under: [away]).tally.accepted == 1)
    try disk.rename(away, to: stick, replacing: false)
    try phone.see("1 confirmed")

    try world.scratch.satchel("device link --revoke-others")
    try phone.open(box.printed.get("lanUrl"))
    try phone.see("Ask for a new link.")
  }
}
