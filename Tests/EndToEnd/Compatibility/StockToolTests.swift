import SatchelArchive
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelStorage
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct StockToolTests {
  @Test func theRecipeOpensAndVerifiesABundleWithNoSatchel() throws {
    let (world, photo) = try worldWithBundle()
    let recipe = try #require(codeBlocks(in: "Formats/stock-tools.md").first)
    let settings =
      "BUNDLE=$(ls $PWD/stick/satchel/*.satchel); IDENTITY=\(world.depot.identityFile); KEY='\(try world.device.signingKey)'\n"
    let output = try world.scratch.shell(settings + recipe)
    let name = "photos/\(Digest(of: try photo.path.bytes))"
    #expect(
      output.hasPrefix(
        "manifest.json\nmanifest.json.sig\noperations/0001.jsonl\noperations/0001.sigs\n\(name)\n"))
    #expect(output.contains("Good \"satchel-manifest\" signature"))
    #expect(output.contains("Good \"satchel-operation\" signature"))
    #expect(try (world.scratch.path / "opened" / name).bytes == photo.path.bytes)
  }

  @Test func aBundlePackedAgainByTarAndAgeImports() throws {
    let (world, _) = try worldWithBundle()
    try world.scratch.shell(
      """
      mkdir x other; age -d -i depot/keys/identity.txt stick/satchel/*.satchel | tar -xv -C x > names
      tar -c --format=ustar -C x -T names | age -r \(world.depot.recipient) > other/stock.satchel
      """)
    let result = try world.depot.importer.importBundles(under: [world.scratch.path / "other"])
    #expect(result.files.map(\.status) == [.imported])
    #expect(result.tally.accepted == 1)
    #expect(result.tally.photosStored == 1)
  }

  @Test func whatSatchelWritesFitsTheSchemas() throws {
    let world = try World()
    try world.assign("A")
    try world.assign("B", details: #"{"village": "Upper Ford"}"#)
    try world.depot.publish(
      world.scratch.xlsform("type|name|label\ntext|a|A", more: ["settings": "form_id\nsimple"]))
    try world.depot.publish(
      Bytes(xform("<a/>", body: #"<input ref="/data/a"/>"#).text.replacing("pump", with: "real")))
    _ = try world.depot.assignments.save(
      Rows([Assignment(id: "C", account: "north", formID: "real")]))
    try world.depot.publish((projectFolder / "samples/new-well.form.xml").bytes)
    try world.depot.load("label\nSchool\n")
    _ = try world.depot.entities.share("wells", withAll: true)
    let invite = try world.invite("north", role: .supervisor)
    let device = try world.enrol(invite)
    _ = try world.enrol("south")
    _ = try world.depot.assignments.assign("A", to: nil)
    var photo = try world.photo()
    photo.field = "plate"
    photo.caption = "A caption"
    try device.change(device.add(photos: [photo]), #"{"flow": 1}"#)
    try device.add(assignment: "A")
    try device.register("Market")
    try device.add("{}", assignment: "C")
    let bundle = try device.exporter.export(to: world.stick).files[0]
    _ = try world.depot.importer.importBundles(under: [world.stick])
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[0].operation.id, .dismissed, by: "clerk",
      reason: "Cancelled"
    )

    let batch =
      #"{"deviceId": "a", "appVersion": "1", "schemaVersion": 1, "reports": [{"localId": "1", "assignmentId": "B", "payload": {"condition": "good"}}]}"#
    let north = try #require(world.depot.accounts.all().first { $0.name == "north" })
    try world.depot.keylessReports.submit(
      KeylessBatch(parsing: Bytes(batch)), from: north, reply: .inMemory())
    _ = try world.depot.uploads.add(
      PhotoUpload(MemorySource([1]), name: "a"), toReport: "\(world.depot.reports.all()[0].id)",
      from: north)
    try world.depot.mark(world.depot.reports.all()[0].id, as: .returned)
    let bag = try world.depot.evidence.write(of: nil, to: world.scratch.path / "bag").path
    let office = try HeadOffice(.embedded)
    try office.trust(world)

    let erased = try device.add(photos: [world.photo()])
    try world.trip(device)
    try world.depot.erase(erased)
    let shipped = try office.ship(world)
    let shipment = try shipped.files("shipment")[0]
    let archiveReceipt = try office.take(shipped).receipts[0]
    _ = try world.depot.backups.backUp(to: world.scratch.path / "backup")
    let receipt = try world.depot.receipts.write(to: world.stick).receipts[0]

    try world.assign("D")
    try office.trip(world)
    world.depot = try DepotCreator(in: world.unique("new"), environment: world.depotEnvironment)
      .restore(from: world.scratch.path / "backup").depot
    let refill = try office.take(office.ship(world)).refills[0]

    let schemas = [
      "operations": "operation", "heads": "operation", "xforms": "forms",
      "xform-assignments": "assignments", "ledger": "ledger-entry", "decisions": "decision",
      "marks": "review",
    ]
    var checked = Set<String>()
    func check(_ line: Bytes, _ name: String) throws {
      let schema = try Schema(
        JSONValue(parsing: (projectFolder / "Formats/schemas/\(name).schema.json").bytes))
      #expect(try schema.faults(in: JSONValue(parsing: line)) == [], "\(name)")
      checked.insert("\(name).schema.json")
      let json = try JSONValue(parsing: line)
      for change in name == "operation"
        ? json["entities"]?.array ?? [] : [json["change"]].compactMap(\.self)
      {
        try check(change.line, "entity-change")
      }
    }
    let depotKey = try KeyPair(inStore: world.depot.folder, disk).identity
    let deviceKey = try KeyPair(inStore: device.folder, disk).identity
    let archiveKey = try KeyPair(inStore: office.archive.folder, disk).identity
    try check(office.archive.publicKeys.json.line, "archive-keys")
    let files: [(Path, AgeKey)] = [
      (shipment, .identity(archiveKey)), (archiveReceipt, .identity(depotKey)),
      (bundle, .identity(depotKey)), (device.folder / "device.recovery", .identity(depotKey)),
      (receipt, .identity(deviceKey)), (invite.path, invite.code.key),
      (refill, .identity(World.recoveryCode.identity)),
    ]
    for (path, key) in files {
      let folder = try world.newStick()
      try world.scratch.run(
        ["tar", "-x", "-C", "\(folder)"], input: decrypt(path.bytes, with: key))
      let manifest = try (folder / "manifest.json").bytes
      try check(manifest, "\(try JSONValue(parsing: manifest).get("kind") as String)-manifest")
      for page in try folder.files("jsonl") {
        for line in try page.bytes.lines() {
          let isRecord = page.folder.name == "entities" && [shipment, refill].contains(path)
          try check(
            line, isRecord ? "entity-record" : schemas[page.folder.name] ?? page.folder.name)
        }
      }
    }
    for line in try world.scratch.shell("sqlite3 depot/depot.sqlite 'SELECT line FROM ledger'")
      .split(separator: "\n")
    {
      try check(Bytes(String(line)), "ledger-entry")
      if line.contains(#""kind":"keys""#) { try check(Bytes(String(line)), "key-change") }
    }
    try check((bag / "data/package.json").bytes, "evidence-package")
    for line in try (bag / "data/growth.jsonl").bytes.lines() { try check(line, "evidence-growth") }
    let records = [
      "operations": "operation", "decisions": "decision", "reviews": "review", "uploads": "uploads",
    ]
    for file in try (bag / "data/reports").files("json") {
      try check(file.bytes, records[file.folder.name] ?? "evidence-report")
    }
    #expect(try checked == Set((projectFolder / "Formats/schemas").files().map(\.name)))
  }

  @Test func nothingCanBeReadOnTheStick() throws {
    let (world, photo) = try worldWithBundle()
    _ = try world.depot.invites.write(Invitee(account: "north"), to: world.stick / "a.invite")
    _ = try world.depot.importer.importBundles(under: [world.stick])
    #expect(
      try Set(world.stick.files().map(\.fileExtension)) == [
        "satchel", "receipt", "invite", "parity",
      ])
    for secret in [
      Bytes("north"), Bytes("a secret answer"), Bytes(try world.device.id.short),
      Bytes(try photo.path.bytes[100..<116]),
    ] {
      #expect(try world.stick.filesContaining(secret) == [])
      #expect(try !world.stick.files().contains { $0.name.contains(secret.text) })
    }
  }

  private func worldWithBundle() throws -> (World, NewPhoto) {
    let world = try World()
    let photo = try world.photo(100_000)
    try world.device.add(#"{"condition": "good", "note": "a secret answer"}"#, photos: [photo])
    _ = try world.device.exporter.export(to: world.stick)
    return (world, photo)
  }
}
