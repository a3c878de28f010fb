import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct UploadTests {
  let world: World
  let server: Server
  let app: SyncClient
  let id: ReportID

  init() throws {
    world = try World(
      form: json(World.form).merging(json(#"{"photos": {"maxBytes": 500000}}"#)).description)
    try world.assign("A")
    server = try world.serve()
    app = try world.client(of: server)
    id = try app.send("1").serverID
  }

  @Test(.rule("N5")) func aPhotoIsStoredOnceAndAppearsWhereverPhotosDo() throws {
    let photo = try world.photo(300_000, named: "Forêt.bin").path
    let hash = Digest(of: try photo.bytes)
    let scratch = world.scratch
    let cursor: String = try scratch.satchel("depot export --form pump --out before.csv").get(
      "cursor")
    for _ in 0..<2 {
      #expect(
        try app.upload(photo, to: id, "field=plate", "caption=From the road").json.get("sha256")
          == hash)
    }
    #expect(try app.send("1", #"{"condition": "worn"}"#, base: 1).outcome == "ACCEPTED 2")

    let shown = try world.depot.reports.show(id).photos
    #expect(
      shown.map(\.photo) == [
        Photo(
          sha256: hash, size: 300_000, mediaType: "application/octet-stream", name: "Forêt.bin",
          field: "plate", caption: "From the road")
      ])
    #expect(shown[0].isUploaded)
    #expect(try shown[0].path?.bytes == photo.bytes)
    #expect(
      try scratch.shell(
        "sqlite3 depot/depot.sqlite \"SELECT count(*) FROM ledger WHERE instr(line, 'uploadHash')\""
      ) == "1\n")
    #expect(
      try scratch.satchel("depot export --form pump --out a.csv --photos out --since", cursor).get(
        "photos") == 1)
    #expect(try scratch.satchel("depot backup copy", status: 3).get("photos") == 1)
    try scratch.satchel("depot check")
    try world.trip()
    #expect(try world.device.reports.show(id).photos.map(\.sha256) == [hash])
    #expect(try world.device.states() == [.synced])

    try scratch.satchel("depot evidence \(id) --out bag")
    let fingerprint = world.depot.signingKey.fingerprint
    #expect(try scratch.satchel("verify bag --depot", fingerprint).get("photos") == 1)
    #expect(
      try scratch.shell("cd bag; sh verify.txt \(fingerprint)").contains(
        #"Good "satchel-upload" signature"#))
    #expect(
      try (scratch.path / "bag/data/pages/\(id).html").bytes.text.contains(
        "data/photos/\(hash).bin"))
  }

  @Test func anUploadAloneIsNewsForATableAndForADeviceThatRemovedTheReport() throws {
    let cursor: String = try world.scratch.satchel("depot export --form pump --out a.csv").get(
      "cursor")
    _ = try app.upload(world.photo().path, to: id)
    #expect(
      try world.scratch.satchel("depot export --form pump --out a.csv --since", cursor).get("rows")
        == 1)
    try world.trip()
    try world.trip()
    #expect(try world.device.cleanup.removeAllSynced(isConfirmed: true).reports == 1)
    _ = try world.depot.amend(id, patch: json(#"{"flow": 1}"#), by: "clerk")
    try world.trip()
    #expect(try world.device.reports.show(id).photos.count == 1)
  }

  @Test func aChangedRecordIsFoundByCheck() throws {
    _ = try app.upload(world.photo().path, to: id, "caption=First")
    try world.scratch.shell(
      "sqlite3 depot/depot.sqlite \"UPDATE uploads SET line = CAST(replace(line, 'First', 'Other') AS BLOB)\""
    )
    #expect(
      try world.depot.checker.check().faults.map(\.reason) == ["it is not the one in the ledger"])
  }

  @Test(.rule("N5")) func itCountsTowardTheCapOnBothSides() throws {
    #expect(try app.upload(world.photo(300_000).path, to: id).status == 200)
    let refusal = try app.upload(world.photo(300_000).path, to: id)
    #expect(refusal.status == 413)
    #expect(refusal.json.errorCode == "PHOTO_LIMIT")
    #expect(try (world.depot.folder / "photos").files().count == 1)
    try world.trip()
    #expect(
      failure { try world.device.change(id, "{}", photos: [world.photo(300_000)]) }?.code
        == .photoLimit)
  }

  @Test func whatCannotBeAddedIsRefusedByItsCause() throws {
    let photo = try world.photo().path
    let south = try world.client(of: server, account: "south")
    let refusals = try [
      south.upload(photo, to: id), app.upload(photo, to: ReportID(derivedFrom: Digest(of: []))),
      app.upload(photo, to: app.send("2", on: "nowhere").serverID),
      app.upload(world.photo(0).path, to: id),
      app.upload(photo, to: id, "field=roof"), app.upload(photo, to: id, "second=@\(photo)"),
      app.call("/v1/reports/\(id)/photos", ["--data-binary", "@\(photo)"]),
    ]
    #expect(refusals.map(\.status) == [404, 404, 409, 400, 400, 400, 400])
    #expect(refusals[0].json == refusals[1].json)
    #expect(try (world.depot.folder / "photos").files() == [])
  }

}
