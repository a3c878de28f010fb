import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelStorage
import SatchelTables
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct StagingTests {
  enum Writer: CaseIterable { case invite, table, zip, folder }

  @Test(arguments: Writer.allCases)
  func aPowerCutLeavesTheOldFileOrTheNewAndTheNextRunLeavesNothingElse(writer: Writer) throws {
    let world = try World(inMemory: true)
    try world.device.add(photos: [world.photo()])
    try world.trip()
    func write(_ name: String, to stick: Path, on files: any FileSystem) throws {
      let depot = try world.open(depot: world.depot.folder) { $0.files = files }
      switch writer {
      case .invite: _ = try depot.invites.write(Invitee(account: "south"), to: stick / name)
      case .table:
        var request = TableRequest(ExportFormat.csv, to: stick / name)
        request.mayReplaceAnything = true
        _ = try depot.tables.export(of: "pump", request)
      case .zip, .folder: _ = try depot.evidence.write(of: nil, to: stick / name)
      }
    }
    let name = writer == .zip ? "out.zip" : "out"
    // Every step of a small file, and a sample of a package's many.
    for step in stride(from: 0, to: 1000, by: writer == .table ? 1 : writer == .invite ? 3 : 7) {
      let stick = try world.newStick()
      let faulty = FaultyDisk(.powerCut, atStep: step)
      if writer == .table { try (stick / name).put(Bytes("the older table")) }
      let error = failure { try write(name, to: stick, on: faulty) }
      try faulty.dropUnflushed()
      if error == nil || writer == .table {
        try #require(disk.exists(stick / name), "step \(step)")
      }
      if disk.exists(stick / name) {
        let path = writer == .folder ? stick / name / "tagmanifest-sha256.txt.sig" : stick / name
        #expect(try !path.bytes.isEmpty, "step \(step)")
      }
      try write("next", to: stick, on: disk)
      #expect(try disk.list(stick).filter { $0.name.hasPrefix(".") } == [], "step \(step)")
      guard faulty.hasFailed else { return #expect(step > 5) }
    }
    Issue.record("It never ran to its end.")
  }

  @Test func aLivingWritersStagingIsLeftAlone() throws {
    let scratch = try Scratch()
    try Environment().staging(in: scratch.path) { staging in
      let waiting = try staging.write { try Bytes("first").withUnsafeBytes($0) }
      try Environment().writeWhole(Bytes("second"), to: scratch.path / "other")
      #expect(try waiting.bytes.text == "first")
    }
    #expect(try disk.list(scratch.path).map(\.name) == ["other"])
  }

  @Test func aKilledEvidenceRunsPartIsRemovedByTheNext() throws {
    let world = try World()
    try world.device.add(photos: [world.photo(20_000_000)])
    try world.trip()
    let result = try world.scratch.run([
      "bash", "-c",
      "satchel depot evidence --all --out stick/e.zip --store depot & until [ -n \"$(find stick -type f)\" ]; do :; done; kill -9 $!",
    ])
    try #require(result.status == 0)
    try world.scratch.satchel("depot evidence --all --out stick/next.zip")
    #expect(try disk.list(world.stick).map(\.name).filter { $0.hasPrefix(".") } == [])
  }

  @Test func aFailedFlushOfARemovalIsNeverCalledSafe() throws {
    let world = try World(inMemory: true)
    _ = try world.device.exporter.export(to: world.stick)
    _ = try world.depot.importer.importBundles(under: [world.stick])
    for step in 0... {
      let stick = try world.snapshot(world.stick)
      let faulty = FaultyDisk(.powerCut, atStep: step)
      let device = try world.open(device: world.snapshot(world.device.folder)) { $0.files = faulty }
      let isSafe = (try? device.receiver.receive(from: [stick]))?.warnings.allowUnplugging ?? false
      try faulty.dropUnflushed()
      #expect(try isSafe == stick.files().isEmpty, "step \(step)")
      guard faulty.hasFailed else { return #expect(isSafe) }
    }
  }

  @Test func aFileTooLargeForItsDiskIsNotCalledAFullDisk() throws {
    let world = try World()
    try world.device.add(photos: [world.photo(3_000_000)])
    try world.trip()
    let result = try world.scratch.run([
      "bash", "-c", "ulimit -f 2000; satchel depot evidence --all --out e.zip --store depot",
    ])
    #expect(result.errors.contains("at most 4 GiB"))
  }
}
