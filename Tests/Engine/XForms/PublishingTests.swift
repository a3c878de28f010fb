import SatchelApp
import SatchelCrypto
import SatchelDepot
import SatchelDevice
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
    ("id,label\nw1,Ford\n", "wells.csv has no column name"),
  ])
  func aListThatCannotBeUsedIsNamed(text: String, words: String) throws {
    let refusal = failure {
      try world.depot.publish(scratch.xlsform(listed), media: ["wells.csv": Bytes(text)])
    }
    #expect(refusal?.message.contains(words) == true)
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
    #expect(failure { try world.depot.publish(bytes) }?.code == .formInvalid)
  }

  @Test(.rule("A3")) func aWorkbookThatASchemaCanRunKeepsItsTextAndGainsItsXForm() throws {
    let book = try scratch.xlsform(simple)
    let plain = try world.depot.forms.add(XLSForm(book, fileName: "form").json.pretty).form
    _ = try world.device
    let again = try world.depot.publish(book)
    #expect(!again.isNew && again.form.hash == plain.hash)
    try world.trip()
    #expect(try world.device.forms.catalog()[plain.hash]?.source?.version == "1")
    let unequipped = try DeviceEngine(
      opening: world.device.folder, environment: world.deviceEnvironment)
    for device in [try world.device, unequipped] {
      #expect(failure { try device.add(#"{"n": 10}"#) }?.faults.map(\.field) == ["n"])
    }
    #expect(plain.faults(in: ["n": 10], photos: []).map(\.field) == ["n"])
    let changed = try world.depot.publish(
      scratch.xlsform(simple.replacing("multiline", with: "numbers")))
    #expect(!changed.isNew && changed.warnings.map(\.code) == [.notConverted])
  }

  @Test func whatOnlyTheBuiltInConverterReadsIsStillPublished() throws {
    for (version, survey) in [
      "A title\n" + simple, simple + String(repeating: "\n", count: 70) + "text|late|Late|yes",
    ].enumerated() {
      let added = try world.depot.publish(scratch.xlsform(survey, version: "\(version + 1)"))
      #expect(added.warnings.contains { $0.message.contains("with no XForm") })
      #expect(try world.depot.forms.catalog()[added.form.hash]?.source == nil)
    }
  }

  @Test(.rule("R9")) func filesTravelOnceAndSealed() throws {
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

  @Test(.rule("R9")) func theFilesOfARetiredFormWaitUntilAnotherNeedsThem() throws {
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

  @Test(.rule("R9")) func aDeviceWithNoEngineIsSentNothingOfItUntilItHasOne() throws {
    let old = try DeviceEngine(opening: world.device.folder, environment: world.deviceEnvironment)
    let cleared = try old.adder.add([
      NewReport(.form("other"), edits: [.patch(["condition": "good"])])
    ]).added[0].reportID
    try world.trip(old)
    let added = try world.depot.publish(scratch.xlsform(listed), media: wells(4))
    #expect(added.warnings.map(\.code) == [.needsUpdate])
    try world.assign("A")
    let other = try world.enrol("north")
    let id = try other.add("{}")
    try world.trip(other)
    for _ in 0..<2 { try world.trip(old) }
    _ = try old.cleanup.removeAllSynced(isConfirmed: true)
    #expect(try world.depot.flags(old) == ["NEEDS_UPDATE"])
    #expect(
      try old.forms.catalog().versions(of: "pump").isEmpty && old.assignments.all().isEmpty
        && old.reports.all().isEmpty)

    try world.trip()
    #expect(try world.depot.flags(old) == [])
    #expect(try world.device.reports.all().map(\.id) == [id], "\(cleared) stays cleared")
    #expect(
      try world.device.reports.detail(of: world.device.add("{}", assignment: "A")).payload["depth"]
        == "4")
  }

  @Test(.rule("R9")) func aVersionThatNeedsNoEngineBringsTheAssignmentsThatWereKeptBack() throws {
    let old = try DeviceEngine(opening: world.device.folder, environment: world.deviceEnvironment)
    try world.depot.publish(scratch.xlsform(listed), media: wells(4))
    try world.assign("A")
    for _ in 0..<2 { try world.trip(old) }
    #expect(try old.assignments.all().isEmpty)
    try world.depot.publish(scratch.xlsform(simple, version: "2"))
    try world.trip(old)
    #expect(try old.assignments.all().map(\.assignment.id) == ["A"])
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

  @Test func withNoPyxformTheBuiltInConverterDoesWhatItCan() throws {
    _ = try scratch.xlsform(simple, named: "simple.xlsx")
    _ = try scratch.xlsform(listed, version: "2", named: "listed.xlsx")
    let without = ["SATCHEL_PYXFORM": "nowhere"]
    #expect(try scratch.satchel("depot form add simple.xlsx", variables: without)["added"] == true)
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
