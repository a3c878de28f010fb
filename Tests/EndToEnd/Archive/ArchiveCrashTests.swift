import Foundation
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelFormat
import SatchelPlatform
import Testing

@testable import TestSupport

/// The program on real servers, which these tests kill.
@Suite(.failsOnHang, ObjectServer.isNeeded) struct ArchiveCrashTests {
  private static let reportCount = 24

  private let world: World
  private let postgres: PostgresServer
  private let objects: ObjectServer

  init() throws {
    world = try World()
    postgres = try PostgresServer()
    objects = try ObjectServer()
  }

  @discardableResult
  private func run(_ words: String, status: Int = 0, at source: SourceLocation = #_sourceLocation)
    throws -> JSONValue
  {
    try world.scratch.satchel(words, status: status, variables: SharedServers.secrets, at: source)
  }

  private func startImport(_ more: String = "") throws -> Running {
    try world.scratch.start("archive import stick --json \(more)", variables: SharedServers.secrets)
  }

  /// Adds reports with photos to the stick, in several files.
  private func shipMore() throws {
    for _ in 0..<4 {
      for _ in 0..<Self.reportCount / 4 { try world.device.add(photos: [world.photo(200_000)]) }
      try world.trip()
      let keys = try ArchiveKeys(saved: (world.scratch.path / "keys.json").bytes)
      try run(
        "depot ship stick --to keys.json --parity 0 --fingerprint \(keys.signingKey.fingerprint)")
    }
  }

  @Test func whateverIsKilledARerunEndsWithEverythingOnce() throws {
    let database = try postgres.newDatabase()
    try run("archive init --name Office --database \(database) --objects \(objects.newPlace())")
    try run("archive keys --out keys.json")
    try run("archive trust \(world.depot.signingKey.fingerprint) --name Hill")
    func count(_ rows: String) throws -> Int? {
      Int(try postgres.psql("SELECT count(*) FROM \(rows)", at: database)[0])
    }
    var total = 0
    func expectEverythingOnce() throws {
      total += Self.reportCount
      #expect(
        try [count("forms.pump"), count("satchel.operations"), count("satchel.files")] == [
          total, total, total,
        ])
      let check = try run("archive check")
      #expect(check["operations"] == total.json && check["photos"] == total.json)
      try run("depot import stick")
      #expect(try run("depot status").column("archives", "unconfirmed") == ["0"])
    }

    // A lock on one table holds the importer in the middle of a transaction, after its uploads.
    let victims: [(kill: (Running) throws -> Void, mend: () throws -> Void, status: Int)] = [
      ({ $0.send(SIGKILL) }, {}, -9), ({ _ in try postgres.crash() }, postgres.start, 1),
      ({ _ in objects.stop() }, objects.start, 1),
    ]
    for victim in victims {
      try shipMore()
      let blocker = try Running(
        ["psql", "-c", "BEGIN; LOCK satchel.report_files; SELECT pg_sleep(100)", database],
        in: world.scratch.path, variables: SharedServers.secrets)
      try waitUntil("no lock") { try count("pg_stat_activity WHERE wait_event = 'PgSleep'") == 1 }
      let importer = try startImport()
      try waitUntil("the importer did not get that far") {
        try count("pg_locks WHERE NOT granted") == 1
      }
      try victim.kill(importer)
      blocker.send(SIGINT)
      try blocker.finish()
      let ending = try importer.finish()
      #expect(ending.status == victim.status)
      #expect(try ending.status < 0 || ending.json.errorCode == "SERVER_FAILED")
      #expect(try world.stick.files("archive-receipt") == [])
      try victim.mend()
      try run("archive import stick")
      try expectEverythingOnce()
    }

    // Two importers get the same stick, as if on two machines.
    try shipMore()
    try world.scratch.shell("cp -a archive second")
    let endings = try [startImport(), startImport("--store second")].map { try $0.finish() }
    #expect(endings.map(\.status) == [0, 0])
    #expect(try endings.reduce(0) { try $0 + $1.json.get("operations") } == Self.reportCount)
    try expectEverythingOnce()

    let secrets = [PostgresServer.password, "made/up+secret"]
    #expect(try world.scratch.files(in: world.scratch.path / "archive", holding: secrets) == [])
    try expectSecretsFromTheUsualFiles(database)
  }

  private func expectSecretsFromTheUsualFiles(_ database: String) throws {
    #expect(try world.scratch.satchel("archive status", status: 1).errorCode == "SERVER_FAILED")
    try world.scratch.file(
      ".aws/credentials",
      "[other]\r\naws_access_key_id = x\r\n[default]\r\naws_access_key_id = made-up-id\r\naws_secret_access_key=made/up+secret\r\n"
    )
    try world.scratch.shell("umask 077; echo '*:*:*:office:\(PostgresServer.password)' >.pgpass")
    try world.scratch.satchel("archive check")

    #expect(
      try run("archive init --store third --name A --database \(database)", status: 1).errorCode
        == "ALREADY_EXISTS")
    for url in [
      database.replacing("office@", with: "office:hid/den@"), database + "?password=hid",
      database.replacing("office@", with: "office:hid%zz@"),
    ] {
      let refusal = try run("archive init --store third --name A --database \(url)", status: 1)
      #expect(refusal.errorCode == "INPUT_INVALID")
      #expect(!refusal.description.contains("hid"))
    }
  }
}
