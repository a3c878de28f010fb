import Foundation
import Testing

@testable import SatchelApp
@testable import SatchelArchive
@testable import SatchelCore
@testable import SatchelCrypto
@testable import SatchelDepot
@testable import SatchelDevice
@testable import SatchelFormat
@testable import SatchelPlatform
@testable import SatchelTables
@testable import TestSupport

/// What forms do to lists, and what they read of them.
@Suite(.failsOnHang) struct EntityFormTests {
  private let world: World

  init() throws { world = try World(inMemory: true) }

  @discardableResult
  private func publish(
    _ id: String, _ survey: String, entities: String = "", media: [String: Bytes] = [:]
  ) throws -> AddedForm {
    let more = ["entities": entities, "settings": "form_id|version\n\(id)|1"]
    return try world.depot.publish(
      world.scratch.xlsform(survey, more: more, named: "\(id).xlsx"), media: media)
  }

  private func publishTrees() throws {
    try publish(
      "plant",
      "type|name|label|save_to\ntext|kind|Kind|species\ninteger|girth|Girth|girth\ndate|day|Day|planted\ngeopoint|at|At|geometry",
      entities: "list_name|label|create_if\ntrees|concat(${kind}, ' tree')|${girth} > 0")
    try publish(
      "measure",
      """
      type|name|label|save_to|calculation|relevant
      select_one_from_file trees.csv|tree|Tree
      calculate|was|||instance('trees')/root/item[name=${tree}]/girth
      integer|girth|Girth|girth
      text|kind|Kind|species||${girth} > 100
      """, entities: "list_name|entity_id|update_if\ntrees|${tree}|${girth} >= ${was}")
  }

  @Test(.rule("L1"), .rule("L2")) func aRowIsMadeAndUpdatedUnderItsConditionsWithNoTrip() throws {
    try publishTrees()
    let device = try world.device
    try device.fill("plant", json(#"{"kind": "Dead", "girth": 0}"#))
    let planted = try device.fill(
      "plant",
      json(#"{"kind": "Oak", "girth": 20, "day": "2027-03-04", "at": {"lat": -3.5, "lon": 37}}"#))
    #expect(try device.wells(in: "trees").showing("girth", "planted") == ["Oak tree|20|2027-03-04"])
    let tree = try device.wells(in: "trees")[0]
    #expect(tree["geometry"].hasPrefix("-3.5 37"))

    let shrunk = try device.fill("measure", .record(["tree": tree.name, "girth": 5]))
    #expect(try device.reports.show(shrunk).content.payload["was"]?.plainText == "20")
    #expect(try device.wells(in: "trees") == [tree])
    // A question that is not asked leaves its property alone, and an empty one clears it.
    try device.fill("measure", .record(["tree": tree.name, "girth": 50]))
    #expect(try device.wells(in: "trees").showing("girth", "species") == ["Oak tree|50|Oak"])
    try device.fill("measure", .record(["tree": tree.name, "girth": 150]))
    let shown = try device.wells(in: "trees")
    #expect(shown.showing("girth", "species") == ["Oak tree|150|"])

    #expect(try world.trip().tally.counts == [5, 0, 0, 0])
    #expect(try world.depot.wells(in: "trees") == shown)
    #expect(try device.wells(in: "trees") == shown)
    #expect(shown[0].version == 3)
    #expect(
      try world.depot.reports.show(planted).history[0].operation.entities.map(\.name) == [tree.name]
    )
    #expect(try world.depot.reports.show(shrunk).flags.isEmpty)
  }

  @Test(.rule("L1")) func eachEntryOfARepeatMakesARowAndKeepsItThroughACorrection() throws {
    try publish(
      "census",
      "type|name|label|save_to\ntext|home|Home\nbegin repeat|person|Person\ntext|called|Name\ninteger|age|Age|age\nend repeat",
      entities: "list_name|label\npeople|${called}")
    let device = try world.device
    let report = try device.fill(
      "census",
      json(
        #"{"home": "H1", "person": [{"called": "Ali", "age": 4}, {"called": "Bea", "age": 30}]}"#))
    try world.trip()
    let before = try world.depot.wells(in: "people")
    #expect(before.showing("age") == ["Ali|4", "Bea|30"])

    try device.drafts.amend(report, edits: [.set(field: "person.1.age", text: "31")])
    _ = try device.drafts.complete(report)
    #expect(try device.wells(in: "people").showing("age") == ["Ali|4", "Bea|31"])
    try world.trip()
    #expect(try world.depot.wells(in: "people").map(\.name) == before.map(\.name))
    #expect(try world.depot.wells(in: "people").showing("age") == ["Ali|4", "Bea|31"])
  }

  @Test(.rule("L7")) func aFormNeedsNoFileForAListAndAddingItSaysWhoGetsTheRows() throws {
    let survey = "type|name|label\nselect_one_from_file trees.csv|tree|Tree"
    #expect(failure { try publish("look", survey) }?.faults.map(\.field) == ["trees.csv"])
    try publishTrees()
    #expect(try publish("look", survey).warnings.map(\.remedy) == [.shareList("trees")])

    let dummy = ["trees.csv": Bytes("name,label\na,Made up\n")]
    let own = try publish(
      "fell", survey, entities: "list_name|entity_id|label\ntrees|${tree}|'Felled'", media: dummy)
    #expect(own.warnings.contains { $0.remedy == .loadList("trees") })
    #expect(
      try world.depot.forms.catalog().newest("fell").flatMap {
        try world.depot.forms.catalog()[$0.hash]
      }?.source?.media == [])
    #expect(try publish("fixed", survey, media: dummy).warnings.map(\.code) == [.inputDoubtful])
  }

  @Test func aPropertyThatDiffersOnlyInCaseIsRefused() throws {
    try publishTrees()
    let refusal = failure {
      try publish(
        "again", "type|name|label|save_to\ntext|kind|Kind|Species",
        entities: "list_name|label\ntrees|${kind}")
    }
    #expect(refusal?.code == .formInvalid)
    #expect(try world.depot.forms.catalog().versions(of: "again").isEmpty)
  }

  @Test func aValuePastItsLimitIsNamedAndHoldsNoReportUp() throws {
    try publishTrees()
    try publish(
      "note", "type|name|label|save_to\ntext|words|Words|notes",
      entities: "list_name|label\ntrees|'Noted'")
    let long = String(repeating: "x", count: Limit.entityValueBytes.maximum + 1)
    let report = try world.device.fill("note", .record(["words": long]))
    try world.trip()
    #expect(try world.depot.wells(in: "trees").showing("notes") == ["Noted|"])
    #expect(try world.depot.reports.show(report).flags.contains { $0.reason.contains("20,000") })
  }
}
