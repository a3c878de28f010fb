import SatchelApp
import SatchelArchive
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct RenameTests {
  private static let renames = "village=place.village litres=water people.age=people.years"
  private static let reports = [
    Survey.filled("A", village: "Old", litres: 10, people: [("f", 30)]),
    Survey.filled("B", version: 2, village: "New", litres: 20, people: [("m", 40)]),
  ]

  private func columns(_ names: [String], in file: String, _ scratch: Scratch) throws -> JSONValue {
    try scratch.runPython(
      """
      import csv, json
      print(json.dumps(sorted([row.get(name, '-') for name in \(names.json)] for row in csv.DictReader(open('\(file)', encoding='utf-8-sig')))))
      """)
  }

  @Test(.rule("A5")) func aNewVersionSaysWhatItChangesAndRenamesNothingByItself() throws {
    let world = try World.surveying([Self.reports[0]])
    let tried = try world.scratch.satchel("depot form add v2.xml --dry-run")
    #expect(tried["added"] == ["place.village", "water", "people.years"])
    #expect(tried["removed"] == ["village", "litres", "people.age"])
    let proposed = try (tried.get("proposed") as [JSONValue]).map {
      try "\($0.get("from") as String)=\($0.get("to") as String)"
    }
    #expect(Set(proposed) == Set(Self.renames.split(separator: " ").map(String.init)))
    #expect(tried["warnings"]?.description.contains("litres=water") == true)

    let added = try world.scratch.satchel("depot form add v2.xml --rename litres=water")
    #expect(added["added"] == ["place.village", "people.years"])
    try world.scratch.satchel("depot export --form pump --out t.csv")
    #expect(
      try columns(["water", "litres", "village"], in: "t.csv", world.scratch) == [
        ["10", "-", "Old"]
      ])
  }

  @Test(.rule("A5"), arguments: HeadOffice.Engines.allCases)
  func oneColumnReachesTheHeadOfficeAndCanBeTakenBack(engines: HeadOffice.Engines) throws {
    let world = try World.surveying(Self.reports, versions: 2)
    let office = try HeadOffice(engines)
    try office.trust(world)
    try office.trip(world)
    let signed = try world.depot.reports.all().map { try world.depot.payload($0.id) }
    #expect(try world.names("water>0") == ["B"])

    try world.scratch.satchel("depot form rename pump \(Self.renames)")
    try office.trip(world)
    #expect(try world.names("water>0", "people.years>0") == ["A", "B"])
    #expect(try world.names("litres=20") == ["B"])
    try world.scratch.satchel(
      "depot export --form pump --split-repeats --answer water<99 --out 0.csv")
    var options = TableOptions()
    options.splitsRepeats = true
    _ = try office.archive.tables.export(
      of: "pump", TableRequest(ExportFormat.csv, to: world.scratch.path / "1.csv", options: options)
    )
    for index in 0...1 {
      #expect(
        try columns(["place.village", "water", "litres"], in: "\(index).csv", world.scratch) == [
          ["New", "20", "-"], ["Old", "10", "-"],
        ])
      #expect(
        try columns(["years", "age"], in: "\(index)-people.csv", world.scratch) == [
          ["30", "-"], ["40", "-"],
        ])
    }
    if engines != .embedded {
      #expect(try office.psql("SELECT water FROM forms.pump ORDER BY 1") == ["10", "20"])
    }
    #expect(try world.depot.reports.all().map { try world.depot.payload($0.id) } == signed)

    try world.scratch.satchel("depot form rename pump litres=")
    #expect(try world.names("water>0") == ["B"])
    try office.trip(world)
    try office.expectLevel(with: world)
  }

  @Test(.rule("A5")) func aRefillBringsThemBack() throws {
    let world = try World.surveying(Self.reports, versions: 2)
    let backup = world.scratch.path / "backup"
    _ = try world.depot.backups.backUp(to: backup)
    let office = try HeadOffice(.embedded)
    try office.trust(world)
    let renames = try world.depot.forms.rename([("litres", "water")], on: "pump")
    try office.trip(world)
    world.depot = try DepotCreator(in: world.unique("new"), environment: world.depotEnvironment)
      .restore(from: backup).depot.equipped(with: .all)
    #expect(try world.depot.forms.catalog().renames["pump"] == nil)
    for _ in 1...2 { try office.trip(world, .refilling) }
    #expect(try world.depot.forms.catalog().renames["pump"] == renames)
  }

  @Test(arguments: [
    "litres=note", "litres=people.years", "litres=nothing", "water=water", "note=", "litres",
  ])
  func whatCannotBeOneColumnIsRefused(pair: String) throws {
    let world = try World.surveying([], versions: 2)
    let result = try world.scratch.start("depot form rename pump \(pair)").finish()
    #expect(result.status != 0)
    #expect(try world.depot.forms.catalog().renames.isEmpty)
  }

  @Test func aRepeatAndAQuestionInItAreRenamedTwiceAndAnOldNameIsUsedAgain() throws {
    func form(_ version: Int, _ group: String, _ questions: String...) -> Bytes {
      xform(
        #"<\#(group) jr:template="">\#(questions.map { "<\($0)/>" }.joined())</\#(group)><meta><instanceID/></meta>"#,
        model: #"<bind nodeset="/data/meta/instanceID" jr:preload="uid"/>"#,
        body:
          #"<repeat nodeset="/data/\#(group)">\#(questions.map { #"<input ref="\#($0)"><label>\#($0)</label></input>"# }.joined())</repeat>"#,
        version: "\(version)")
    }
    let world = try World(publishing: { _ in form(1, "hh", "a") })
    try world.depot.publish(form(2, "house", "b"))
    try world.depot.publish(form(3, "house", "c", "a"))
    let answers = [
      "<hh><a>1</a></hh>", "<house><b>2</b></house>", "<house><c>3</c><a>other</a></house>",
    ]
    for (version, given) in zip(1..., answers) {
      try world.device.take(Filled("\(version)", given, version: "\(version)"))
    }
    try world.trip()
    try world.scratch.satchel("depot form rename pump hh.a=house.b hh=house house.b=house.c")
    try world.scratch.satchel("depot export --form pump --split-repeats --out t.csv")
    #expect(
      try columns(["c", "a", "b"], in: "t-house.csv", world.scratch) == [
        ["1", "", "-"], ["2", "", "-"], ["3", "other", "-"],
      ])
  }
}
