import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelForms
import SatchelPlatform
import SatchelStorage
import SatchelTables

/// The whole loop on the made-up samples, with real stores and real files.
package final class Demo {
  package enum Narration: Sendable {
    case heading(String)
    case line(String)
    case reports([ReportSummary])
  }

  package let folder: Path
  package var depotFolder: Path { folder / "depot" }
  package var deviceFolder: Path { folder / "device" }
  package var stick: Path { folder / "stick" }
  package var evidence: Path { folder / "evidence" }
  private var samples: Path { folder / "samples" }
  private let environment: Environment
  private let narrate: (Narration) -> Void

  package init(in folder: Path, _ environment: Environment, narrate: @escaping (Narration) -> Void)
  {
    self.folder = folder
    self.environment = environment
    self.narrate = narrate
  }

  /// Returns the device's reports at the end.
  package func run() throws -> [ReportSummary] {
    try layOut()
    let depot = try openDepot()
    let device = try enrol(at: depot)
    let reports = try fillIn(on: device)
    narrate(.heading("The stick goes to the depot and back"))
    try roundTrip(device, depot)
    let rejection = try provoke(conflict: reports[0], device, depot)
    try resolve(conflict: reports[0], rejection: rejection, device, depot)
    try followUp(device, depot)
    try prove(reports[0], at: depot)
    return try device.reports.all()
  }

  private func say(_ line: String) { narrate(.line(line)) }

  private func layOut() throws {
    let files = environment.files
    guard try !files.exists(folder) || files.list(folder).isEmpty else {
      throw SatchelError(
        .alreadyExists, "\(folder) is not empty. Nothing was changed.",
        hint: "Name a new folder.")
    }
    for path in [stick, samples / "photos", (samples / Self.phonesFile).folder] {
      try files.makeFolders(path)
    }
    let contents = [
      "pump.form.json": PackageResources.pump_form_json,
      "assignments.csv": PackageResources.assignments_csv,
      "answers.json": PackageResources.answers_json, "batch.jsonl": PackageResources.batch_jsonl,
      "photos/pump.jpg": PackageResources.pump_jpg, "photos/plate.jpg": PackageResources.plate_jpg,
      "tank.form.xml": PackageResources.tank_form_xml,
      "new-well.form.xml": PackageResources.new_well_form_xml,
      "well-visit.form.xml": PackageResources.well_visit_form_xml,
      Self.phonesFile: PackageResources.tank_2027_03_04_10_15_00_xml,
    ]
    for (name, content) in contents { try environment.writeWhole(content, to: samples / name) }
  }

  private func sample(_ name: String) throws -> Bytes { try environment.files.read(samples / name) }

  private func openDepot() throws -> DepotEngine {
    narrate(.heading("The office opens a depot (all the data here is made up)"))
    let depot = try DepotCreator(in: depotFolder, environment: environment).create(
      name: "Demo water board"
    ).equipped(with: .all)
    // It needs little room, and on a small machine its folder is in memory.
    _ = try depot.settings.set("storageFloorBytes", to: "0")
    let form = try depot.forms.add(sample("pump.form.json")).form
    let changes = try depot.assignments.save(
      Table.assignments(saved: sample("assignments.csv")).rows)
    say("It publishes the form \"\(form.title)\" and \(changes.added.count.counted("assignment")).")
    say("It also publishes \"\(try publish("tank.form.xml", at: depot))\", an ODK form for phones.")
    for name in ["new-well.form.xml", "well-visit.form.xml"] { _ = try publish(name, at: depot) }
    say("Two more forms keep a list of wells.")
    return depot
  }

  /// Returns its title.
  private func publish(_ name: String, at depot: DepotEngine) throws -> String {
    try FormFile(sample(name), named: name).prepare(environment).publish(in: depot.forms).form.title
  }

  private func enrol(at depot: DepotEngine) throws -> DeviceEngine {
    narrate(.heading("An inspector's device is enrolled"))
    let invite = try depot.invites.write(
      Invitee(account: "north", name: "North district"), to: stick / "north.invite")
    say("The invite travels on the stick, and its code by voice: \(invite.code).")
    let device = try DeviceCreator(in: deviceFolder, environment: environment).enrol(
      invite: invite.path, code: invite.code
    ).equipped(with: .all)
    say(
      "The device makes its own keys, and has \(try device.assignments.all().count.counted("assignment")) at once."
    )
    return device
  }

  private func fillIn(on device: DeviceEngine) throws -> [ReportID] {
    narrate(.heading("Reports are filled in, with no signal"))
    let first = try device.drafts.start(.assignment("P-001"))
    try device.drafts.answer(first, edits: [.patch(JSONValue(saved: sample("answers.json")))])
    let photos = [
      NewPhoto(samples / "photos/pump.jpg", field: "pump", caption: "From the road"),
      NewPhoto(samples / "photos/plate.jpg", field: "plate"),
    ]
    _ = try device.attachments.attach(photos, to: first)
    _ = try device.drafts.complete(first)
    let others = try device.adder.add(NewReport.batch(saved: sample("batch.jsonl"), in: samples))
      .added
    let collected = try device.collector(person: "helper").collect(
      from: [samples / "phone"], isConfirmed: true)
    say(
      "A helper's phone is plugged in, and the device signs its \(collected.added.counted("submission"))."
    )
    narrate(.reports(try device.reports.all()))
    return [first] + others.map(\.reportID)
  }

  private func roundTrip(_ device: DeviceEngine, _ depot: DepotEngine) throws {
    let export = try device.exporter.export(to: stick)
    say(
      "Device: exports \(export.reports.counted("report")) and \(export.photos.counted("photo")), signed and encrypted."
    )
    let tally = try depot.importer.importBundles(under: [stick]).tally
    say(
      "Depot:  \(tally.accepted) accepted, \(tally.conflicts) in conflict, \(tally.rejected) rejected. It writes a receipt."
    )
    say(
      "Device: applies \(try device.receiver.receive(from: [stick]).receiptCount.counted("receipt"))."
    )
    narrate(.reports(try device.reports.all()))
  }

  /// Returns the report that is rejected.
  private func provoke(conflict: ReportID, _ device: DeviceEngine, _ depot: DepotEngine) throws
    -> ReportID
  {
    narrate(.heading("Weeks pass, and both sides move on"))
    _ = try depot.amendments.amend(
      conflict, .edits([.set(field: "lastService", text: "2026-09-02")]), by: "office")
    say(
      "The office corrects the service date of report \(conflict.short). Unaware, the inspector corrects its flow."
    )
    try device.drafts.amend(conflict, edits: [.set(field: "flow", text: "9.5")])
    _ = try device.drafts.complete(conflict)
    // Version 2 asks for something that only a visit can tell, so old answers cannot all be migrated.
    let old = try JSONValue(saved: sample("pump.form.json"))
    let rule = try JSONValue(parsing: Bytes(Self.newRule))
    _ = try depot.forms.add(old.merging(rule).pretty)
    _ = try depot.forms.retire("pump", version: 1, isConfirmed: false)
    let rejection = try device.drafts.start(.form("pump"))
    try device.drafts.answer(
      rejection,
      edits: [.set(field: "serial", text: "AF-2291"), .set(field: "condition", text: "failed")])
    _ = try device.drafts.complete(rejection)
    say(
      "The office replaces the form: a failed pump now needs notes. Unaware, the inspector reports one without, as \(rejection.short)."
    )
    try roundTrip(device, depot)
    return rejection
  }

  private func resolve(
    conflict: ReportID, rejection: ReportID, _ device: DeviceEngine, _ depot: DepotEngine
  )
    throws
  {
    narrate(.heading("The inspector settles both"))
    let rows = try device.reports.show(conflict).comparison?.rows ?? []
    for row in rows where row.isChangedInProposal || row.isChangedInHead {
      say(
        "\(conflict.short) \(row.field): was \(row.base ?? .null), mine \(row.proposal ?? .null), the office's \(row.head ?? .null)."
      )
    }
    let theirs = rows.filter(\.isChangedInHead).map { ($0.field, $0.head ?? .null) }
    _ = try device.conflicts.resolve(
      conflict, .merge([.patch(.object(JSONObject(unique: theirs)))]))
    say("The merged version keeps both corrections.")
    try device.drafts.amend(
      rejection, edits: [.set(field: "notes", text: "The cylinder is cracked.")])
    _ = try device.drafts.complete(rejection)
    say("Amending \(rejection.short) moves it to the new form, and the notes are added.")
    try roundTrip(device, depot)
  }

  private func followUp(_ device: DeviceEngine, _ depot: DepotEngine) throws {
    func fillIn(_ form: String, _ answers: KeyValuePairs<String, String>) throws {
      _ = try device.adder.add([
        NewReport(.form(form), edits: answers.map { .set(field: $0, text: $1) })
      ])
    }
    narrate(.heading("A well is registered, and visited again"))
    try fillIn("new-well", ["place": "Market well", "condition": "working"])
    guard let well = try device.entities.rows(of: "wells").rows.first else { return }
    say(
      "\(well.label) is in the device's list at once, as \(well["condition"]), so the next form offers it."
    )
    try fillIn("well-visit", ["well": well.name, "condition": "broken", "repair": "A new rope"])
    try roundTrip(device, depot)
    let detail = try depot.entities.detail(of: well.name, in: "wells")
    say(
      "The depot's list has it as \(detail.history.row?["condition"] ?? ""), from \(detail.steps.count.counted("report"))."
    )
  }

  private func prove(_ report: ReportID, at depot: DepotEngine) throws {
    narrate(.heading("Years later, an auditor asks about one report"))
    _ = try depot.evidence.write(of: [report], to: evidence)
    let result = try Verification(
      of: evidence, depotFingerprint: depot.signingKey.fingerprint, environment: environment)
    guard result.status == .verified else {
      throw SatchelError(
        .evidenceInvalid, "The demo's own package does not verify.", hint: "Please report this.",
        faults: result.faults)
    }
    say(
      "The depot writes an evidence package, with \(result.operations.counted("operation")) and \(result.photos.counted("photo"))."
    )
    say("The auditor verifies it against the depot's fingerprint, with no access to the depot.")
  }

  private static let phonesFile =
    "phone/instances/tank_2027-03-04_10-15-00/tank_2027-03-04_10-15-00.xml"

  private static let newRule = """
    {"version": 2, "migrations": [{"from": 1}],
     "schema": {"if": {"properties": {"condition": {"const": "failed"}}}, "then": {"required": ["notes"]}}}
    """
}
