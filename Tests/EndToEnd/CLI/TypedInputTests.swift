import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct TypedInputTests {
  @Test func pathsAreBytesAndOtherArgumentsMustBeUTF8() throws {
    let scratch = try Scratch()
    try scratch.setUpByCommands()
    let output = try scratch.shell(
      #"""
      mv device $'d\xe9vice'; export SATCHEL_DEPOT=depot SATCHEL_DEVICE=$'d\xe9vice'
      mkdir $'CL\xc9' out; echo a >$'caf\xe9.txt'; echo b >b.txt; echo '{"condition": "good"}' >$'\xe9.json'
      satchel device add --form pump --photo *.txt --answers $'\xe9.json' --quiet
      satchel device export $'CL\xc9' --quiet; satchel depot import $'CL\xc9' --json
      satchel depot backup out/$'s\xe9' --unencrypted --quiet || [ $? = 3 ]; ls -b out
      satchel device add --form pump --set condition=good $'note=caf\xe9' --json || true
      """#)
    #expect(output.contains(#""photosStored":2"#))
    #expect(output.contains("\ns\\351\n"))
    #expect(output.contains("The value of --set is not UTF-8"))
  }

  @Test func thePreviewAndTheSummaryNameWhatIsReplacedAndHowToNameAnEncoding() throws {
    let scratch = try Scratch()
    try scratch.setUpByCommands()
    try scratch.file("a.csv", Bytes("id,account,form,title\n1,north,pump,") + [0xca, 0xee, 0xeb])
    #expect(
      try scratch.start("depot assignments import a.csv").finish().errors.contains("--encoding"))
    try scratch.start("depot assignments import a.csv --encoding windows-1252").finish()
    for flag in [["--dry-run"], []] {
      #expect(
        try scratch.start("depot assignments import a.csv --encoding windows-1251", flag).finish()
          .output.contains(#"title changed from "Êîë" to "Кол""#))
    }
  }

  @Test func theConsoleTakesAnEncodingAndShowsWhatATableWouldClear() throws {
    let world = try World()
    try world.assign("A", details: #"{"ward": "East", "serial": "007"}"#)
    let file = try world.scratch.file(
      "a.csv", Bytes("id,account,form,serial,ward\nA,north,pump,,") + [0xca, 0xee, 0xeb])
    let server = try Server("depot", in: world.scratch)
    let browser = try Browser()
    try browser.open(server.url)
    try browser.open(server.base + "plan")
    try browser.type("\(file)", at: "[data-upload] [type=file]")
    try browser.see("line 2 is not UTF-8 text")
    try browser.script("document.querySelector('[data-upload] details').open = true")
    try browser.type("Cyrillic", at: "[data-upload] [name=encoding]")
    try browser.see("Кол")
    try browser.see("Cleared")
    try browser.snap("plan-preview")
  }

  @Test(arguments: [false, true]) func aFrenchBrowserTakesItsCommaAndAPastedPosition(isXForm: Bool)
    throws
  {
    let plain = #"""
      {"id": "pump", "version": 1, "title": "Pump", "schema": {"properties": {"flow": {"title": "Flow", "type": "number"}, "at": {"type": "object",
       "properties": {"lat": {"title": "Latitude", "type": "number"}, "lon": {"title": "Longitude", "type": "number"}}}}}}
      """#
    let world =
      try isXForm
      ? World(publishing: { try $0.xlsform("type|name|label\ndecimal|flow|Flow\ngeopoint|at|At") })
      : World(form: plain)
    let id = try world.device.drafts.start(.form("pump"))
    let server = try Server("device", in: world.scratch)
    let browser = try Browser(flags: ["--accept-lang=fr-FR"])
    try browser.open(server.url)
    try browser.open(server.base + "report?id=\(id)")
    try browser.type("1,250", into: "Flow")
    try browser.type("3.37 S, 36.68 E", into: "Latitude")
    let expected = try json(#"[1.25, {"lat": -3.37, "lon": 36.68}]"#)
    _ = try eventually("both answers, and the longitude in its box") {
      let payload = try world.device.reports.show(id).payload
      let boxes = try browser.script(
        "return [...document.querySelectorAll('input')].map((box) => box.value)")
      return .array([payload["flow"] ?? .null, payload["at"] ?? .null]) == expected
        && boxes.array?.contains("36.68") == true ? true : nil
    }
  }
}
