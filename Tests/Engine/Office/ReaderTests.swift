import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

/// Who is at the screen changes what they read, and nothing that is kept.
@Suite(.failsOnHang) struct ReaderTests {
  @Test func aVerdictIsKeptInEnglishAndReadInAnyLanguage() throws {
    let world = try World()
    let forger = try Forger(world, as: world.device)
    let operation = try forger.operation(#"{"condition": "good", "flow": -1}"#)
    let stick = try forger.bundle(operation)
    _ = try speaking("fr") { try world.depot.importer.importBundles(under: [stick]) }
    let faults = try #require(world.depot.verdicts(operation.reportID).last??.faults)
    #expect(faults.map(\.reason) == ["must be at least 0"])
    try speaking("es") {
      let reasons = try world.depot.forms.catalog().translated(faults, of: operation).map(\.reason)
      #expect(reasons == [tr("must be at least \(0)")] && reasons != ["must be at least 0"])
    }
  }

  @Test func formsTablesAndEvidenceAreTheSameWhoeverMakesThem() throws {
    func files() throws -> [Bytes] {
      let world = try World()
      let form = try world.depot.publish((projectFolder / "samples/tank.form.xml").bytes).form
      try world.device.add(#"{"condition": "good", "flow": 1.5}"#, photos: [world.photo(1500)])
      try world.trip()
      var options = TableOptions()
      options.labelLanguage = "default"
      let (table, bag) = (world.scratch.path / "t.csv", world.scratch.path / "bag")
      _ = try world.depot.tables.export(
        of: "pump", as: ExportFormat.csv, to: table, options: options)
      _ = try world.depot.evidence.write(of: nil, to: bag)
      return try [form.text, table.bytes] + bag.files("html").map { try $0.bytes }
    }
    #expect(try speaking("fr", files) == files())
  }

  @Test func whatOtherThreadsHaveToSayIsTranslatedToo() throws {
    let world = try World()
    try world.scratch.file("\(world.stick.name)/a.satchel", "")
    try world.scratch.file("\(world.stick.name)/b.satchel", "")
    let result = try speaking("sw") { try world.depot.importer.importBundles(under: [world.stick]) }
    let words = try Language(code: "sw")["It is empty."]
    #expect(result.files.map { $0.problem?.message.contains(words) } == [true, true])
  }
}
