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

extension World {
  /// With the samples that keep the list `wells`.
  static func withWells() throws -> World {
    let world = try World(inMemory: true)
    for name in ["new-well", "well-visit"] {
      try world.depot.publish((projectFolder / "samples/\(name).form.xml").bytes)
    }
    return world
  }

  /// Each enrolled device has had the list as it then was.
  func twoLaptopsWithAWell() throws -> (
    north: DeviceEngine, south: DeviceEngine, well: String, report: ReportID
  ) {
    _ = try depot.entities.share("wells", withAll: true)
    let (north, south) = try (device, enrol("south"))
    let (report, well) = try north.register("Market")
    try trip(north)
    try trip(south)
    return (north, south, well, report)
  }
}

extension DeviceEngine {
  @discardableResult
  func fill(_ form: String, _ answers: JSONValue) throws -> ReportID {
    try adder.add([NewReport(.form(form), edits: [.patch(answers)])]).added[0].reportID
  }

  @discardableResult
  func register(_ place: String, keeper: String = "Asha") throws -> (report: ReportID, name: String)
  {
    let report = try fill(
      "new-well", .record(["place": place, "keeper": keeper, "condition": "working"]))
    return try (report, #require(wells().last { $0.label == place }).name)
  }

  @discardableResult
  func visit(_ well: String, _ condition: String, repair: String? = nil) throws -> ReportID {
    try fill("well-visit", .sparse(["well": well, "condition": condition, "repair": repair]))
  }

  func wells(in list: String = "wells") throws -> [EntityRow] { try entities.rows(of: list).rows }
}

extension DepotEngine {
  func wells(in list: String = "wells") throws -> [EntityRow] {
    try entities.rows(in: entities.list(named: list), having: "").rows
  }

  @discardableResult
  func load(_ table: Bytes, into list: String = "wells", isDryRun: Bool = false) throws
    -> EntityLoad
  {
    try load(
      table, ReadingOptions(), intoList: list, by: "clerk", reason: nil, isDryRun: isDryRun,
      isConfirmed: false
    ).load
  }

  @discardableResult
  func load(_ table: String, into list: String = "wells") throws -> EntityLoad {
    try load(Bytes(table), into: list)
  }

  func correct(well name: String, _ property: String, to text: String) throws {
    _ = try entities.correct(
      name, in: "wells", to: [(property, text)], by: "clerk", reason: "Heard")
  }

  func disputes(on name: String) throws -> [EntityHistory.Dispute] {
    try entities.detail(of: name, in: "wells").history.disputes
  }

  func settle(well name: String, accepting: Bool) throws {
    try entities.settle(
      #require(disputes(on: name).first).id, on: name, in: "wells", accepting: accepting,
      by: "clerk", reason: "Asked")
  }
}

extension HeadOffice {
  func wells(in list: String = "wells") throws -> [EntityRow] {
    var rows: [EntityRow] = []
    try archive.lists.forEachRow(in: archive.lists.list(named: list)) { row, _ in rows.append(row) }
    return rows
  }
}

extension [EntityRow] {
  /// Each as its label and those properties.
  func showing(_ properties: String...) -> [String] {
    map { row in ([row.label] + properties.map { row[$0] }).joined(separator: "|") }
  }
}

/// Keeps a list as Collect does: its own updates count on from the version that it was last given.
struct PhoneList {
  struct Row {
    var version: Int
    /// Nil for one that it has made itself.
    var trunk: Int?
    var branch: String
  }

  let name: String
  private(set) var rows: [String: Row] = [:]
  private var count = 0

  init(named name: String) { self.name = name }

  mutating func fetch(_ list: String, from device: DeviceEngine) throws {
    var served: [String: Int] = [:]
    try device.store.read { try $0.forEachEntity(in: list) { served[$0.name] = $1 } }
    rows = rows.filter { served[$0] != nil || $1.trunk == nil }
    for (id, version) in served.sorted(on: \.key) where version >= rows[id]?.version ?? 0 {
      rows[id] = Row(version: version, trunk: version, branch: unique())
    }
  }

  mutating func create(in list: String, on form: String, label: String, answers: String) -> (
    name: String, filled: Filled
  ) {
    let id = unique()
    rows[id] = Row(version: 1, branch: unique())
    return (
      id,
      submission(
        form, answers,
        #"<entity dataset="\#(list)" id="\#(id)" create="1"><label>\#(label)</label></entity>"#)
    )
  }

  mutating func update(_ id: String, in list: String, on form: String, answers: String) throws
    -> Filled
  {
    let row = try #require(rows[id])
    rows[id]?.version += 1
    let link =
      #"baseVersion="\#(row.version)" trunkVersion="\#(row.trunk.map(String.init) ?? "")" branchId="\#(row.branch)""#
    return submission(
      form, answers, #"<entity dataset="\#(list)" id="\#(id)" update="1" \#(link)/>"#)
  }

  private mutating func submission(_ form: String, _ answers: String, _ entity: String) -> Filled {
    Filled(
      xml: Bytes(
        #"<data id="\#(form)" version="1">\#(answers)<meta><instanceID>uuid:\#(unique())</instanceID>\#(entity)</meta></data>"#
      ))
  }

  private mutating func unique() -> String {
    count += 1
    return Digest(of: Bytes("\(name) \(count)")).bytes.asRandomUUID
  }
}

extension PhoneList {
  mutating func register(_ place: String) -> (name: String, filled: Filled) {
    create(
      in: "wells", on: "new-well", label: place,
      answers: "<place>\(place)</place><keeper/><condition>working</condition><position/>")
  }

  mutating func visit(_ well: String, _ condition: String) throws -> Filled {
    try update(
      well, in: "wells", on: "well-visit",
      answers: "<well>\(well)</well><before/><condition>\(condition)</condition>")
  }
}
