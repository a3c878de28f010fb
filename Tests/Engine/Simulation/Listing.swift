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

/// An entity list in the simulation, with luck of its own. Its reports are amended, made void, erased
/// and lost like all others.
final class Listing {
  static let list = "springs"
  /// Each saves the two questions that the rest of the simulation changes.
  static let forms = [
    form(
      "spring", first: "place", entity: #"create="1"><label/></entity>"#,
      binds: """
        <setvalue ref="/data/meta/entity/@id" event="odk-instance-first-load" value="uuid()"/>
        <bind nodeset="/data/meta/entity/label" calculate="/data/place"/>
        """),
    form(
      "revisit", first: "row", entity: #"update="1" baseVersion="" trunkVersion="" branchId=""/>"#,
      binds: """
        <instance id="springs" src="jr://file-csv/springs.csv"/><bind nodeset="/data/meta/entity/@id" calculate="/data/row"/>
        <bind nodeset="/data/meta/entity/@baseVersion" calculate="instance('springs')/root/item[name=/data/row]/__version"/>
        """),
  ]

  private let random: Seeded
  private var phones = ["a", "b"].map(PhoneList.init)
  /// What the phones have finalized, sent or not.
  private var finalized: [Filled] = []
  /// The label of each row that the office has loaded, or a laptop has made.
  private var labels: [String: (text: String, report: ReportID?)] = [:]
  private var count = 0

  init(seed: Int) { random = Seeded(seed &+ 1 << 41) }

  private static func form(_ id: String, first: String, entity: String, binds: String) -> Bytes {
    let xml = xform(
      #"<\#(first)/><flow/><note/><meta><instanceID/><entity dataset="springs" id="" \#(entity)</meta>"#,
      model: """
        <bind nodeset="/data/flow" type="int" entities:saveto="flow"/><bind nodeset="/data/note" entities:saveto="note"/>
        <bind nodeset="/data/meta/instanceID" jr:preload="uid"/>\(binds)
        """,
      body: [first, "flow", "note"].map {
        #"<input ref="/data/\#($0)"><label>\#($0)</label></input>"#
      }.joined())
    let model =
      #"<model xmlns:entities="http://www.opendatakit.org/xforms/entities" entities:entities-version="2024.1.0">"#
    return Bytes(
      xml.text.replacing(#"id="pump""#, with: #"id="\#(id)""#).replacing("<model>", with: model))
  }

  func perhapsStep(in simulation: Simulation) throws {
    guard random.chance(60), let inspector = random.pick(simulation.inspectors) else { return }
    let depot = simulation.depot
    let actions: [(weight: Int, name: String, run: () throws -> Void)] = [
      (4, "register", { try self.register(on: inspector, simulation) }),
      (8, "revisit", { try self.revisit(on: inspector, simulation) }),
      (
        3, "phone fetches",
        { try self.phones[self.random.below(2)].fetch(Self.list, from: inspector.device) }
      ),
      (4, "phone fills in", fillInOnPhone),
      (5, "phone sends", { try self.send(to: inspector, simulation) }),
      (2, "load a row", { try self.load(at: depot) }),
      (2, "correct a row", { try self.correct(at: depot) }),
      (3, "settle a row", { try self.settle(at: depot) }),
      (2, "share", { _ = try depot.entities.share(Self.list, withAll: self.random.chance(75)) }),
      (2, "plan a visit", { try self.plan(at: depot) }),
      (1, "erase a row", { try self.erase(at: depot) }),
    ]
    let weighted = actions.flatMap { repeatElement($0, count: $0.weight) }
    let action = weighted[random.below(weighted.count)]
    simulation.log.append("\(action.name) (\(inspector.device.account))")
    try action.run()
  }

  /// What the depot has kept up step by step is what all its changes give.
  func checkInvariants(_ simulation: Simulation) throws {
    try simulation.depot.store.read { db in
      let numbers: [Int] = try db.reader.all("SELECT number FROM entities") { try $0.get("number") }
      for entity in try numbers.compactMap(db.entity(number:)) {
        let row = try EntityReader(db).history(of: entity).row
        try simulation.require(
          entity.row == row,
          "a row is \(entity.row?.json ?? .null), and its changes give \(row?.json ?? .null)")
      }
    }
  }

  /// After a clean round, each device's list is the depot's, as far as it may see it.
  func checkLevel(_ simulation: Simulation) throws {
    let depot = simulation.depot
    let isShared = try depot.entities.list(named: Self.list).isShared
    let plan = try depot.assignments.all().list.filter { !$0.isCancelled }.map(\.assignment)
    for device in simulation.inspectors.map(\.device) {
      let visible = try depot.wells(in: Self.list).filter { row in
        try isShared || plan.contains { $0.account == device.account && $0.entity == row.name }
          || depot.entities.detail(of: row.name, in: Self.list).history.maker?.report?.account
            == device.account
      }
      let shown = try device.wells(in: Self.list)
      try simulation.require(
        shown == visible, "\(device.account) has \(shown.json), and should have \(visible.json)")
    }
    for folder in simulation.inspectors.map(\.device.folder) + [depot.folder] {
      try checkErased(in: folder, simulation)
    }
  }

  func checkLevel(with office: HeadOffice, _ simulation: Simulation) throws {
    let (own, archived) = try (simulation.depot.wells(in: Self.list), office.wells(in: Self.list))
    try simulation.require(
      own == archived, "the depot has \(own.json), and the archive \(archived.json)")
    try checkErased(in: office.archive.folder, simulation)
  }

  /// The report that made a row has its label as an answer, and stays if only the row is erased.
  private func checkErased(in folder: Path, _ simulation: Simulation) throws {
    let depot = simulation.depot
    let secrets = try labels.filter { name, label in
      try label.report.map(depot.erasures.includes)
        ?? (depot.store.read { try $0.entity(EntityID(list: Self.list, name: name)) }?.isErased
          == true)
    }.map(\.value.text)
    let files =
      secrets.isEmpty ? [] : try simulation.world.scratch.files(in: folder, holding: secrets)
    try simulation.require(files.isEmpty, "one of the erased rows \(secrets) is still in \(files)")
  }

  private func newLabel() -> String {
    count += 1
    return "secret-spring-\(count)-end"
  }

  private var flow: Int { random.below(4) }

  private func register(on inspector: Simulation.Inspector, _ simulation: Simulation) throws {
    let label = newLabel()
    let report = try inspector.device.fill("spring", .record(["place": label, "flow": flow]))
    try simulation.note(report, inspector)
    let row = try inspector.device.wells(in: Self.list).first { $0.label == label }
    labels[try #require(row).name] = (label, report)
  }

  private func revisit(on inspector: Simulation.Inspector, _ simulation: Simulation) throws {
    guard let row = random.pick(try inspector.device.wells(in: Self.list)) else { return }
    let flow = flow
    try simulation.note(
      inspector.device.fill(
        "revisit", .record(["row": row.name, "flow": flow, "note": row["note"]])), inspector)
    let shown = try inspector.device.wells(in: Self.list).first { $0.name == row.name }
    try simulation.require(shown?["flow"] == "\(flow)", "a device does not show its own update")
  }

  private func fillInOnPhone() throws {
    let index = random.below(2)
    guard random.chance(75), let name = random.pick(phones[index].rows.keys.sorted()) else {
      let label = newLabel()
      return finalized.append(
        phones[index].create(
          in: Self.list, on: "spring", label: label,
          answers: "<place>\(label)</place><flow>\(flow)</flow>"
        ).filled)
    }
    finalized.append(
      try phones[index].update(
        name, in: Self.list, on: "revisit", answers: "<row>\(name)</row><flow>\(flow)</flow>"))
  }

  private func send(to inspector: Simulation.Inspector, _ simulation: Simulation) throws {
    for filled in finalized.suffix(4) where random.chance(50) {
      do {
        try inspector.device.take(filled)
      } catch let error as SatchelError where error.code == .reportErased {}
    }
    for report in try inspector.device.reports.all()
    where ["spring", "revisit"].contains(report.formID) {
      try simulation.note(report.id, inspector)
    }
  }

  private func load(at depot: DepotEngine) throws {
    let label = newLabel()
    try depot.load("name,label,flow\nloaded-\(count),\(label),\(flow)\n", into: Self.list)
    labels["loaded-\(count)"] = (label, nil)
  }

  private func correct(at depot: DepotEngine) throws {
    guard let row = random.pick(try depot.wells(in: Self.list)) else { return }
    let property = random.chance(50) ? "flow" : "note"
    _ = try depot.entities.correct(
      row.name, in: Self.list, to: [(property, "\(flow)")], by: "clerk", reason: "Simulated")
  }

  private func settle(at depot: DepotEngine) throws {
    guard let detail = random.pick(try depot.entities.disputed().rows),
      let dispute = random.pick(detail.history.disputes)
    else { return }
    try depot.entities.settle(
      dispute.id, on: detail.name, in: Self.list,
      accepting: detail.history.row != nil && random.chance(60), by: "clerk", reason: "Simulated")
    let left = try depot.entities.detail(of: detail.name, in: Self.list).history.disputes
    if left.contains(where: { $0.id == dispute.id }) {
      throw Simulation.Violation(description: "a settled change still waits")
    }
  }

  private func plan(at depot: DepotEngine) throws {
    guard let row = random.pick(try depot.wells(in: Self.list)) else { return }
    var round = Entities.Round(named: "round", on: "pump")
    round.account = random.chance(50) ? "north" : "south"
    round.words = row.name
    _ = try depot.assignments.save(depot.entities.plan(round, from: Self.list))
  }

  private func erase(at depot: DepotEngine) throws {
    guard let row = random.pick(try depot.wells(in: Self.list)) else { return }
    _ = try depot.erasures.erase(
      entity: row.name, in: Self.list, by: "clerk", reason: "Asked to", isConfirmed: true)
  }
}
