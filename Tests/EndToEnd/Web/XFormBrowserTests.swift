import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang, .serialized) struct XFormBrowserTests {
  private let samples = projectFolder / "samples"

  private func browser() throws -> Browser {
    let browser = try Browser(flags: [
      "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream",
    ])
    try browser.beAPhone()
    return browser
  }

  @Test func aFormKeepsItsOwnLanguageUntilEnglishIsPressed() throws {
    let world = try World()
    try world.depot.publish(
      xform(
        "<state/>",
        model: """
          <itext><translation lang="French(fr)"><text id="s"><value>État du puits</value></text></translation>
          <translation lang="English(en)"><text id="s"><value>State of the well</value></text></translation></itext>
          """, body: #"<input ref="/data/state"><label ref="jr:itext('s')"/></input>"#))
    let form = try #require(world.device.forms.catalog().entries.first { $0.source != nil }).form
    _ = try world.depot.assignments.save(
      Rows([Assignment(id: "V-1", account: "north", formID: form.id)]))
    try world.trip()
    let server = try Server("device", in: world.scratch)
    let browser = try browser()
    try browser.open(server.url)
    try browser.click("Start")
    try browser.see("État du puits")
    try browser.click("English")
    try browser.see("State of the well")
  }

  @Test func theWaterPointVisitIsFilledInOnASmallScreen() throws {
    let points = (0..<2000).map { "WP-\($0.padded(3)),Kisima cha \($0),broken\n" }.joined()
    let world = try World()
    try world.depot.publish(
      world.scratch.waterPointForm(),
      media: ["waterpoints.csv": Bytes("name,label,last_status\n" + points)])
    let job = Assignment(
      id: "V-1", account: "north", formID: "wp_visit", title: "Kiliba market",
      details: ["district": "uvira"])
    _ = try world.depot.assignments.save(Rows([job]))
    _ = try world.device
    let server = try Server("device", in: world.scratch)
    let browser = try browser()
    try browser.open(server.url)
    try browser.click("Start")
    try browser.see("For Kiliba market (V-1)")
    try browser.choose("Kiswahili (sw)", in: "[name=language]")
    try browser.see("Tarehe ya ziara\u{a0}*")
    try browser.choose("sange", in: "[data-field='ident.village'] select")
    #expect(try !browser.text.contains("Baraka"))
    try browser.type("cha 1234", at: "[data-search]")
    try browser.click("Kisima cha 1234")
    try browser.type("WP-12", into: "Namba ya kituo")
    try browser.see("Andika kama WP-123")
    try browser.click("Next")
    try browser.see("This is required.")
    try browser.snap("visit-1")
    try browser.type("\u{e010}3", into: "Namba ya kituo")
    try browser.see("Hali ya mwisho: broken")
    try browser.click("Use my position")
    try browser.waitUntilSaved {
      try browser.script("return document.querySelector('[data-part=accuracy]').value") == "4.5"
    }
    try browser.click("Next")

    for words in ["Kinafanya kiasi", "Nyingine", "Hakuna"] { try browser.click(words) }
    try browser.see("This is not allowed by the form's rule.")
    try browser.click("Hakuna")
    for (text, label) in [
      ("Kutu", "Hitilafu nyingine"), ("40", "Sekunde"), ("12", "Kaya zinazohudumiwa"),
    ] {
      try browser.type(text, into: label)
    }
    for words in ["7", "Use the camera", "Take the photo"] { try browser.click(words) }
    try browser.see("camera.jpg")
    try browser.snap("visit-2")
    try browser.click("Next")

    try browser.see("Soma maelezo ya ridhaa kwa sauti.")
    try browser.type("Mwanzo", into: "Jina")
    try browser.click("Ndiyo")
    try browser.click("Add another: Mahojiano")
    try browser.see("2. Mahojiano")
    try browser.type("Pili", into: "Jina")
    try browser.click("Hapana")
    try browser.type("Mbali", into: "Kwa nini?")
    try browser.type(
      "\(samples / "photos/pump.jpg")",
      at: "[data-field='users.interview.1.photo_jerrycan'] input[type=file]")
    try browser.see("pump.jpg")
    try browser.sign()
    try browser.snap("visit-3")
    try browser.click("Next")
    try browser.see("Other photos")
    try browser.click("Next")
    try browser.see("You can finish without these")
    try browser.snap("visit-check")
    try browser.click("Finish the report")
    try browser.see("Queued")
    try browser.see("Watumiaji › Mahojiano › 2 › Ameridhika?\nHapana")

    try world.trip()
    let id = try world.depot.reports.all()[0].id
    let detail = try world.depot.reports.detail(of: id)
    let payload = try #require(detail.payload)
    #expect(detail.flags.map(\.field) == ["func.photo_wp"])
    #expect(
      detail.photos.map(\.photo.field) == [
        "func.photo_fault", "users.interview.1.photo_jerrycan", "users.sign",
      ])
    #expect(try payload["ident"]?["gps"] == json(#"{"lat": -3.37, "lon": 29.14, "accuracy": 4.5}"#))
    #expect(
      ["ident.wp", "func.faults", "func.flow", "func.risk", "users.n_int"].map {
        payload[dotted: $0]
      }
        == ["WP-1234", ["other"], "30", 7, "2"])

    // A conflict inside a repeat is put in the form's words.
    _ = try world.depot.amendments.amend(
      id, .edits([.set(field: "users.interview.0.resp_name", text: "Ofisi")]), by: "clerk")
    try world.device.change(id, #"{"func": {"fill_s": 60}}"#)
    try world.trip()
    try browser.open(server.base + "report?id=\(id)")
    try browser.see("1 › Jina: Ofisi\nchanged")
    #expect(try !browser.text.contains { "{_".contains($0) })
    try browser.snap("visit-conflict")
    try browser.click("Send these choices")
    try browser.see("The report is flagged. Utendaji › Picha ya kituo: is required")
    try browser.click("Go on")
    try browser.see("Queued")
    try world.trip()
    let merged = try #require(try world.depot.payload(id))
    #expect(
      [merged[dotted: "func.flow"], merged.value(at: ["users", "interview", "0", "resp_name"])] == [
        "20", "Ofisi",
      ])
    let console = try Server("depot", in: world.scratch)
    try browser.open(console.url)
    try browser.open(console.base + "report?id=\(id)")
    try browser.see("Photo du point d'eau: is required")
    try browser.snap("visit-console")
  }

  @Test(PublicData.isNeeded) func aFormOfHundredsOfRowsIsWalkedThrough() throws {
    let folder = PublicData.forms / "unhcr_rms_capi3"
    let world = try World()
    let media = try Dictionary(
      uniqueKeysWithValues: (folder / "media").files().map { ($0.name, try $0.bytes) })
    let form = try world.depot.publish(
      (folder / "unhcr_rms_capi3.xlsx").bytes, media: media, allowingMissing: true
    ).form
    let id = try world.device.drafts.start(.form(form.id), on: ScreenState(language: nil))
    for line in try (folder / "3.answers.jsonl").bytes.lines().map({ try JSONValue(parsing: $0) }) {
      guard let reference = line["ref"]?.string, let value = line["value"]?.string else { continue }
      var field: FormField? = form.root
      let place = reference.split(separator: "/").dropFirst().flatMap { step -> [String] in
        let parts = step.split { "[]".contains($0) }.map(String.init)
        field = field?.child(parts[0])
        guard field?.entry?.isGroup == true else { return [parts[0]] }
        field = field?.entry
        return [parts[0], String((Int(parts[1]) ?? 1) - 1)]
      }
      try world.device.drafts.answer(
        id, edits: [.set(field: place.joined(separator: "."), text: value)])
    }
    let server = try Server("device", in: world.scratch)
    let browser = try browser()
    try browser.open(server.url)
    try browser.open(server.base + "report?id=\(id)")
    var count = 0
    while try !browser.text.contains("Check and finish") {
      count += 1
      try #require(count < 80)
      #expect(
        try browser.script("return document.documentElement.scrollWidth <= innerWidth") == true,
        "step \(count)")
      if count % 4 == 1 { try browser.snap("large-\(count)") }
      try browser.script("window.old = 1")
      try browser.click("Next")
      _ = try eventually("the next page") {
        try browser.script("return window.old").isNull && !browser.text.isEmpty ? true : nil
      }
    }
    #expect(count > 5)
  }

  @Test func aFormIsTriedInTheConsoleAndNothingIsKept() throws {
    let world = try World()
    let length = try world.depot.overview.status().checkpoint
    let console = try Server("depot", in: world.scratch)
    let browser = try browser()
    try browser.open(console.url)
    try browser.click("Forms")
    try browser.type("\(samples / "well.xlsx")", into: "Choose an XLSForm")
    try browser.see("wells.csv: is missing")
    let media = try (samples / "well-media").files().map(\.description).joined(separator: "\n")
    try browser.type(media, into: "Choose its lists")
    try browser.see("This publishes well")
    try browser.snap("preview")
    let trial = try #require(
      browser.script("return document.querySelector('.preview a').href").string)
    try browser.open(trial)
    try browser.click("Cattle trough")
    try browser.see("Last measured: 18.5 m")
    try browser.click("Yes")
    try browser.type("900", into: "Seconds")
    try browser.see("From 1 to 600 seconds")
    try browser.snap("trial")
    try browser.type("\u{e003}", into: "Seconds")
    try browser.see("13.3 litres a minute")
    try browser.click("Next")
    _ = try eventually("the label's picture") {
      try browser.script("return document.querySelector('img.media')?.naturalWidth > 0") == true
        ? true : nil
    }
    try browser.click("↑")
    try browser.waitUntilSaved { try !browser.text.contains("Keep this order") }
    try browser.snap("trial-2")
    for step in ["Other photos", "Check and finish"] {
      try browser.click("Next")
      try browser.see(step)
    }
    try browser.see("Apron, Fence, Drain")
    try browser.click("Finish the report")
    try browser.see("Nothing was kept")
    #expect(try world.depot.overview.status().checkpoint == length)
  }

  @Test func anAuthorsWordsAndAnAnswerStayText() throws {
    let attack = "<img src=x onerror=\"document.title='run'\">"
    let world = try World(publishing: {
      try $0.xlsform(
        "type|name|label|hint\ntext|a|**Bold** <script>x</script>|[link](javascript:x)\nnote|n|You wrote ${a}"
      )
    })
    _ = try world.device
    let server = try Server("device", in: world.scratch)
    let browser = try browser()
    try browser.open(server.url)
    try browser.script("[...document.querySelectorAll('main button')].pop().click()")
    try browser.type("**\(attack)**", into: "Bold")
    try browser.see("You wrote **\(attack)**")
    try browser.see("Bold <script>x</script>")
    #expect(
      try browser.script(
        "return document.querySelectorAll('#answers :is(img, a, script), #answers strong').length")
        == 1)
  }
}

extension Browser {
  private func command(_ name: String, _ parameters: JSONValue) throws {
    try call("/goog/cdp/execute", ["cmd": .string(name), "params": parameters])
  }

  /// A narrow screen that knows where it is.
  fileprivate func beAPhone() throws {
    try setWidth(360)
    try command("Browser.grantPermissions", ["permissions": ["geolocation", "videoCapture"]])
    try command(
      "Emulation.setGeolocationOverride",
      json(#"{"latitude": -3.37, "longitude": 29.14, "accuracy": 4.5}"#))
  }

  fileprivate func choose(_ value: String, in selector: String) throws {
    try script(
      """
      const menu = document.querySelector(\(selector.json)); menu.value = \(value.json);
      for (const name of ['input', 'change']) menu.dispatchEvent(new Event(name, {bubbles: true}))
      """)
  }

  fileprivate func waitUntilSaved(and holds: () throws -> Bool) throws {
    _ = try eventually("the answer saved") { try holds() && !text.contains("Saving…") ? true : nil }
  }

  /// Draws on the pad with the mouse, and presses no button.
  fileprivate func sign() throws {
    let pad = try script(
      "const pad = document.querySelector('.pad'); pad.scrollIntoView({block: 'center'}); return pad"
    )
    func move(_ x: Int, _ y: Int) -> JSONValue {
      .record(["type": "pointerMove", "origin": pad, "x": x, "y": y])
    }
    let press = { (type: String) in JSONValue.record(["type": type, "button": 0]) }
    let actions = [
      move(-80, 20), press("pointerDown"), move(-30, -40), move(0, 30), move(80, -20),
      press("pointerUp"),
    ]
    try call(
      "/actions",
      .record(["actions": [JSONValue.record(["type": "pointer", "id": "pen", "actions": actions])]])
    )
  }
}
