import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang, .serialized) struct BrowserTests {
  private let samples = projectFolder / "samples"
  private let markup = "<img src=x onerror=\"document.title='run'\">"

  @Test func theWholeLoopIsDoneByClicking() throws {
    let scratch = try Scratch()
    let browser = try Browser(flags: [
      "--deny-permission-prompts", "--use-fake-device-for-media-stream",
    ])
    try scratch.satchel("depot init --name", "Water board")
    let stick = try scratch.folder("media/STICK")
    let console = try Server("depot", in: scratch)
    try browser.open(console.url)
    for (page, label, file, preview, result) in [
      ("Forms", "Choose an XLSForm", "pump.form.json", "This publishes pump", "In use"),
      ("Plan", "Upload a table", "assignments.csv", "New accounts (2)", "Cattle trough"),
    ] {
      try browser.follow(page)
      try browser.type("\(samples / file)", into: label)
      try browser.see(preview)
      try browser.click("Apply these changes")
      try browser.see(result)
    }
    try browser.click("Devices")
    try browser.type("north", into: "Account")
    try browser.click("Write the invite")
    try browser.see("Its code is")
    try scratch.satchel(
      "device init --no-lock --invite \(stick / "north.invite") --code",
      #require(browser.script("return document.querySelector('.code').innerText").string))

    // Fill in, be killed, and resume on the same step.
    var field: Server? = try Server("device", in: scratch)
    try browser.open(#require(field).url)
    try browser.see("No receipt yet")
    try browser.snap("assignments")
    try browser.script("document.querySelector('.cards button').click()")
    try browser.click("failed")
    _ = try eventually("the flow hidden") { try browser.text.contains("Flow") ? nil : true }
    try browser.click("worn")
    try browser.type("2x5", into: "Flow")
    try browser.see("This must be a number.")
    try browser.snap("form")
    try browser.click("Next")
    try browser.click("Use my position")
    try browser.see("Your position is not available")
    try browser.type(markup, into: "Notes")
    try browser.see("✓ Saved")
    field = nil
    try browser.type("!", into: "Notes")
    try browser.see("NOT SAVED")
    field = try Server("device", in: scratch)
    try browser.open(#require(field).url)
    try browser.click("Open")
    try browser.see("step 2 of 4")
    try browser.click("Next")
    try browser.click("Use the camera")
    try browser.see("The camera is not available")
    try browser.type("From the road", into: "Caption")
    try browser.type("\(samples / "photos/pump.jpg")", into: "Choose files")
    try browser.see("of 25 MB used. No photo is required.\n\nThe whole pump\nFrom the road")
    try browser.snap("photos")
    try browser.click("Next")
    try browser.click("Finish the report")
    try browser.see("This must be a number.")
    #expect(try browser.script("return document.activeElement.value") == .string("2x5"))
    try browser.type("\u{e010}\u{e003}\u{e003}.5", into: "Flow")
    for step in 2...4 {
      try browser.click("Next")
      try browser.see("step \(step) of 4")
    }
    try browser.click("Finish the report")
    try browser.see("1 not yet confirmed")

    func sync(_ base: String, _ button: String) throws {
      try browser.open(base)
      try browser.script(
        "[...document.querySelectorAll('main button')].find(b => b.innerText == '\(button)').click(); window.old = 1"
      )
      _ = try eventually("the next page") {
        try browser.script("return window.old").isNull ? true : nil
      }
      try browser.see("safe to unplug")
    }
    let app = try #require(field).base
    try sync(app + "sync", "Sync now")
    try browser.snap("sync")
    try sync(console.base, "Import")
    try browser.snap("import")
    try browser.click("Reports")
    try browser.type("ONERROR\n", into: "Search")
    try browser.see("1 to 1 of 1 report")
    let id = try scratch.satchel("depot reports").column("reports", "reportId")[0]
    try browser.follow("Market square pump")
    try browser.see(markup)
    _ = try eventually("the thumbnail") {
      try browser.script("return [...document.images].map(i => i.naturalWidth).join()")
        == .string("320") ? true : nil
    }

    // The receipt is picked up when the page comes back to the front.
    try browser.open(app)
    try browser.script("document.dispatchEvent(new Event('visibilitychange'))")
    try browser.see("A receipt has come")
    try browser.see("0 not yet confirmed")
    try browser.follow("Reports")
    try browser.snap("confirmed")

    // The command line works beside both servers, and makes a conflict.
    try scratch.file("patch.json", #"{"flow": 8, "notes": "Handle mended"}"#)
    for words in [
      "depot amend \(id) --answers patch.json", "device amend \(id) --set flow=3 condition=good",
      "device complete \(id)",
    ] { try scratch.satchel(words) }
    try sync(app + "sync", "Sync now")
    try sync(console.base, "Import")
    try browser.click("Decide")
    try browser.click("Compare")
    try browser.see("Changed on both sides")
    try browser.see(markup)
    try browser.snap("review")
    try sync(app + "sync", "Sync now")
    try browser.click("1 to look at")
    try browser.click("Open")
    try browser.see("Changed on both sides")
    try browser.snap("conflict")
    try browser.click("Send these choices")
    try browser.see("Queued")
    try sync(app + "sync", "Sync now")
    try sync(console.base, "Import")
    try sync(app + "sync", "Sync now")
    #expect(
      try scratch.satchel("depot show \(id)")["payload"]
        == json(#"{"serial": "007-A", "condition": "good", "flow": 3, "notes": "Handle mended"}"#))
    #expect(try scratch.satchel("device reports").column("reports", "state") == ["SYNCED"])
  }

  @Test func repeatsLanguagesTheCameraAndARejectionWork() throws {
    let form = try JSONValue(parsing: (samples / "latrine.form.json").bytes).merging(
      json(#"{"id": "pump", "labels": {"ar": {"school": "المدرسة"}}}"#))
    let world = try World(form: form.description)
    let browser = try Browser(flags: [
      "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream",
    ])
    let device = try world.device
    let server = try Server("device", in: world.scratch)
    try browser.open(server.url)
    try browser.see("Nothing received yet")
    try browser.click("School latrine survey")
    try browser.type("Upper Ford", into: "School")
    try browser.type("120", into: "Pupils")
    for words in ["water", "ash"] { try browser.click(words) }
    for number in 1...2 {
      try browser.click("Add one")
      try browser.see("\(number)\nUsed by")
      try browser.type("\(number)", into: "Stalls")
      try browser.click(number == 1 ? "Yes" : "girls")
    }
    try browser.script(
      "const s = document.querySelector('[name=language]'); s.value = 'ar'; s.dispatchEvent(new Event('change', {bubbles: true}))"
    )
    try browser.see("المدرسة")
    #expect(try browser.script("return document.querySelector('#answers').dir") == .string("rtl"))
    try browser.snap("repeats")
    for words in ["Next", "Use the camera", "Take the photo"] { try browser.click(words) }
    try browser.see("camera.jpg")
    for words in ["Next", "Finish the report"] { try browser.click(words) }
    try browser.see("Queued")
    let id = try device.reports.all()[0].id
    let expected =
      #"{"school": "Upper Ford", "pupils": 120, "handwashing": ["water", "ash"], "blocks": [{"stalls": 1, "doorsLock": true}, {"stalls": 2, "usedBy": "girls"}]}"#
    #expect(try device.reports.show(id).content.payload == json(expected))
    #expect(try device.reports.show(id).content.photos.map(\.mediaType) == ["image/jpeg"])

    let stricter =
      #"{"version": 2, "steps": [{"fields": ["school"]}, {"fields": ["pupils"]}], "schema": {"properties": {"pupils": {"maximum": 99}}}}"#
    _ = try world.depot.forms.add(form.merging(json(stricter)).compact)
    _ = try world.depot.forms.retire("pump", version: 1, isConfirmed: true)
    try world.trip()
    try browser.open(server.base + "report?id=\(id)")
    try browser.click("Correct it")
    try browser.see("This must be at most 99.")
    #expect(try browser.script("return document.activeElement.value") == .string("120"))
  }
}
