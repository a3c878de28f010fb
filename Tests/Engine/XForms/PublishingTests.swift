import SatchelApp
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelForms
import SatchelPlatform
import SatchelProcess
import SatchelTables
import Testing

@testable import SatchelCore
@testable import TestSupport

@Suite(.failsOnHang) struct PublishingTests {
  private let world: World
  private var scratch: Scratch { world.scratch }
  private let listed =
    "type|name|label|calculation\nselect_one_from_file wells.csv|well|Well\ncalculate|depth||pulldata('wells', 'depth', 'name', 'w1')"
  private let simple =
    "type|name|label|required|constraint|appearance\ninteger|n|Number|yes|. < 10\ntext|note|Note|||multiline"

  init() throws { world = try World(form: World.form.replacing(#""pump""#, with: #""other""#)) }

  private func wells(_ depth: Int) -> [String: Bytes] {
    ["wells.csv": Bytes("name,label,depth\nw1,Ford,\(depth)\n")]
  }

  @Test(.rule("A3")) func aVersionIsTextAndANumberAndTheSameFileChangesNothing() throws {
    func publish(_ version: String, _ survey: String? = nil, depth: Int = 1) throws -> String {
      let added = try world.depot.publish(
        scratch.xlsform(survey ?? listed, version: version), media: wells(depth))
      return "\(added.version) \(added.form.source?.version ?? "-") \(added.isNew)"
    }
    #expect(try publish("vUJsGwRk") == "1 vUJsGwRk true")
    #expect(try publish("2027030401") == "2027030401 2027030401 true")
    #expect(try publish("2.03") == "2027030402 2.03 true")
    #expect(try publish("0") == "2027030403 0 true")
    #expect(try publish("2.03") == "2027030402 2.03 false")
    #expect(try publish("2.03", depth: 2) == "2027030404 2.03 true")
    #expect(failure { try publish("2.03", listed + "\ntext|more|More") }?.code == .alreadyExists)
  }

  @Test func aMissingFileRefusesTheFormByNameUnlessThatIsAllowed() throws {
    let book = try scratch.xlsform(listed)
    #expect(
      failure { try world.depot.publish(book) }?.faults.map(\.description) == [
        "wells.csv: is missing"
      ])
    #expect(
      try world.depot.publish(book, allowingMissing: true).warnings.map(\.code) == [.notFound])
    #expect(try world.device.reports.detail(of: world.device.add("{}")).payload == .emptyObject)
    #expect(try world.depot.publish(book, media: wells(5)).version == 2)
    #expect(try !world.depot.publish(book, allowingMissing: true).isNew)
  }

  @Test(arguments: [
    ("name,label\n\"w1,Ford\n", "wells.csv: row 2, column A"),
    ("id,label\nw1,Ford\n", "wells.csv: has no column name"),
  ])
  func aListThatCannotBeUsedIsNamed(text: String, words: String) throws {
    let refusal = failure {
      try world.depot.publish(scratch.xlsform(listed), media: ["wells.csv": Bytes(text)])
    }
    let faults = (refusal?.faults ?? []).map(\.description)
    let said: String = (refusal?.message ?? "") + faults.joined()
    #expect(said.contains(words))
  }

  @Test(arguments: [
    ("text|a|A\n\nselect_one nowhere|b|B", "sheet survey, row 4"),
    ("text|a|A\ntxet|b|B", "sheet survey, row 3"),
    ("text|a|A\ncalculate|b||${nothing} + 1", "sheet survey, row 3"),
    ("text|a|A\ncalculate|b||frobnicate(${a})", "sheet survey, row 3 (b)"),
  ])
  func aSlipIsNamedBySheetAndRow(rows: String, place: String) throws {
    let book = try scratch.xlsform(
      "type|name|label|calculation\n" + rows, choices: "list_name|name|label\nyn|y|Yes")
    let refusal = failure { try world.depot.publish(book) }
    #expect(refusal?.code == .formInvalid)
    #expect(refusal?.faults.map(\.field) == [place])
  }

  @Test(arguments: [
    Bytes([0xd0, 0xcf, 0x11, 0xe0, 0, 0]), Bytes("PK\u{3}\u{4}cut"), Bytes("<html><body>"),
    Bytes("<data id='pump'/>"),
  ])
  func aFileThatIsNoFormIsRefused(bytes: Bytes) throws {
    #expect(
      [.formInvalid, .inputInvalid].contains(failure { try world.depot.publish(bytes) }?.code))
  }

  @Test(.rule("V17")) func aSimpleWorkbooksConstraintDecidesNoVerdict() throws {
    let form = try world.depot.publish(scratch.xlsform(simple)).form
    #expect(failure { try world.device.add(#"{"n": 10}"#) }?.faults.map(\.field) == ["n"])
    #expect(form.faults(in: ["n": 10], photos: []) == [])
  }

  @Test func aVersionAfterTheHighestNumberThatJSONHoldsIsPublished() throws {
    _ = try world.depot.forms.add(
      Bytes(World.form.replacing(#""version": 1"#, with: #""version": 20270304101500123"#)))
    #expect(try world.depot.publish(scratch.xlsform(simple)).version == 20_270_304_101_500_124)
  }

  @Test func aListThatIsNotUTF8IsPublishedOnlyInTheEncodingThatIsNamed() throws {
    var file = FormFile(try scratch.xlsform(listed), named: "form")
    file.media = FormMedia([("wells.csv", { Bytes("name,label,depth\nw1,Ford,") + [0xfe, 0xe3] })])
    let refusal = failure { try file.prepare(world.depotEnvironment) }
    #expect(refusal?.message.hasPrefix("wells.csv: line 2 is not UTF-8") == true)
    file.encoding = "windows-1251"
    _ = try file.prepare(world.depotEnvironment).publish(in: world.depot.forms)
    #expect(try world.device.reports.detail(of: world.device.add("{}")).payload["depth"] == "юг")
  }

  @Test(.rule("R11")) func filesTravelOnceAndSealed() throws {
    let secret = Hex.encode(world.random.bytes(700_000))
    let media = ["wells.csv": Bytes("name,label,depth\nw1,\(secret),4\n")]
    try world.depot.publish(scratch.xlsform(listed), media: media)
    let device = try world.enrol("north", keyStorage: PassphraseLock("blue kettle"))
    func receiptBytes() throws -> Int {
      let stick = try world.newStick()
      _ = try device.exporter.export(to: stick)
      let receipts = try world.depot.importer.importBundles(under: [stick]).receipts
      defer { _ = try? device.receiver.receive(from: [stick]) }
      return try receipts[0].bytes.count
    }
    #expect(try receiptBytes() < 50_000)
    try world.depot.publish(scratch.xlsform(listed, version: "2"), media: media)
    #expect(try receiptBytes() < 50_000)
    #expect(try device.reports.detail(of: device.add("{}")).payload["depth"] == "4")
    #expect(try device.folder.filesContaining(Bytes(String(secret.prefix(40)))) == [])
    try world.depot.publish(
      scratch.xlsform(listed, version: "3"),
      media: ["wells.csv": media["wells.csv", default: []] + Bytes("w2,B,5\n")])
    #expect(try receiptBytes() > 1_400_000)
    #expect(try receiptBytes() < 50_000)
    #expect(try device.checker.check().faults == [])
  }

  @Test(.rule("R11")) func theFilesOfARetiredFormWaitUntilAnotherNeedsThem() throws {
    try world.depot.publish(scratch.xlsform(listed), media: wells(4))
    _ = try world.depot.forms.retire("pump", version: 1, isConfirmed: true)
    try world.trip()
    let file = try #require(
      world.device.forms.catalog().versions(of: "pump").first?.source?.media.first)
    #expect(failure { try world.device.forms.file(file) }?.code == .storeDamaged)
    try world.depot.publish(scratch.xlsform(listed, version: "2"), media: wells(4))
    try world.trip()
    #expect(try world.device.reports.detail(of: world.device.add("{}")).payload["depth"] == "4")
  }

  @Test func anAppWithNoEngineKeepsAnXFormAndSaysWhyItCannotStartIt() throws {
    let app = try DeviceEngine(opening: world.device.folder, environment: world.deviceEnvironment)
    try world.depot.publish(scratch.xlsform(listed), media: wells(4))
    try world.trip(app)
    #expect(failure { try app.drafts.start(.form("pump")) }?.code == .schemaUnsupported)
    #expect(try world.device.reports.detail(of: world.device.add("{}")).payload["depth"] == "4")
  }

  @Test func aDamagedFileIsFoundAndMendedByAddingTheFormAgain() throws {
    let book = try scratch.xlsform(listed)
    try world.depot.publish(book, media: wells(4))
    let database = try #require(world.depot.folder.files("sqlite").first)
    try scratch.shell(
      "sqlite3 \(database) \"UPDATE form_file_parts SET bytes = x'00' WHERE length(bytes) < 100\"")
    #expect(
      try world.depot.checker.check().faults.map(\.field) == ["form pump version 1, wells.csv"])
    #expect(failure { try world.device.add("{}") }?.code == .storeDamaged)
    #expect(try !world.depot.publish(book, media: wells(4)).isNew)
    #expect(try world.depot.checker.check().faults == [])
    try world.trip()
    #expect(try world.device.reports.detail(of: world.device.add("{}")).payload["depth"] == "4")
  }

  @Test func evidenceHoldsTheXFormAndNoList() throws {
    let source = try #require(
      world.depot.publish(scratch.xlsform(listed), media: wells(4)).form.source)
    try world.device.add("{}")
    try world.trip()
    try scratch.satchel("depot evidence --all --out package")
    try scratch.satchel("verify package --depot", world.depot.signingKey.fingerprint)
    #expect(
      try Digest(of: (scratch.path / "package/data/forms/\(source.xform.sha256).xml").bytes)
        == source.xform.sha256)
    #expect(try (scratch.path / "package").filesContaining(Bytes("w1,Ford")) == [])
  }

  @Test func withNoPyxformAWorkbookIsRefusedWithThatCause() throws {
    _ = try scratch.xlsform(listed, named: "listed.xlsx")
    let without = ["SATCHEL_PYXFORM": "nowhere"]
    let refusal = try scratch.satchel("depot form add listed.xlsx", status: 1, variables: without)
    #expect(refusal["error"]?["message"]?.string?.contains("no pyxform") == true)
  }

  @Test func aChildThatRunsTooLongIsEnded() {
    let limit = Limit(name: "seconds", maximum: 0)
    #expect(
      failure { try ChildProcess.run(["sleep", "100"], input: [], within: limit, Environment()) }
        == limit.exceeded)
  }
}
