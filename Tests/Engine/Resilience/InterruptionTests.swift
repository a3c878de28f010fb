import Foundation
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct InterruptionTests {
  enum Stage: CaseIterable { case attach, export, importing, receive }

  @Test(arguments: Stage.allCases, FaultyDisk.Fault.allCases)
  func aFailureAtAnyStepLosesAndDoublesNothing(stage: Stage, fault: FaultyDisk.Fault) throws {
    let world = try World(inMemory: true)
    let photos = try (0..<3).map { _ in try world.photo(70_000) }
    try world.device.add(photos: [photos[0]])
    if stage != .attach { try world.device.add(photos: [photos[1], photos[2]]) }
    if stage == .importing || stage == .receive {
      _ = try world.device.exporter.export(to: world.stick)
    }
    if stage == .receive { _ = try world.depot.importer.importBundles(under: [world.stick]) }

    for step in 0... {
      let stick = try world.snapshot(world.stick)
      let depotFolder = try world.snapshot(world.depot.folder)
      let deviceFolder = try world.snapshot(world.device.folder)
      defer { for folder in [stick, depotFolder, deviceFolder] { try? disk.removeTree(folder) } }
      let faulty = FaultyDisk(fault, atStep: step)
      let error = failure {
        let device = try world.open(device: deviceFolder) { $0.files = faulty }
        let depot = try world.open(depot: depotFolder) { $0.files = faulty }
        switch stage {
        case .attach: try device.add(photos: [photos[1], photos[2]])
        case .export: _ = try device.exporter.export(to: stick)
        case .importing: _ = try depot.importer.importBundles(under: [stick])
        case .receive: _ = try device.receiver.receive(from: [stick])
        }
      }
      // Power can also fail just after the last step.
      if fault == .powerCut { try faulty.dropUnflushed() }
      let device = try world.open(device: deviceFolder)
      let depot = try world.open(depot: depotFolder)
      #expect(
        try device.checker.check().faults + depot.checker.check().faults == [], "step \(step)")
      if stage == .attach, error != nil { try device.add(photos: [photos[1], photos[2]]) }
      // An export that said it was done has put everything on the stick.
      if stage == .export, error == nil {
        #expect(
          try depot.importer.importBundles(under: [stick]).tally.photosStored == 3, "step \(step)")
      }
      // No receipt may confirm what the depot does not hold.
      if try device.receiver.receive(from: [stick]).counts[.synced] > 0 {
        #expect(try depot.checker.check().photos == 3, "step \(step)")
      }

      _ = try device.exporter.export(to: stick)
      #expect(try !depot.importer.importBundles(under: [stick]).leftSomething, "step \(step)")
      _ = try device.receiver.receive(from: [stick])
      #expect(try device.states() == [.synced, .synced], "step \(step)")
      #expect(try depot.reports.all().map(\.revision) == [1, 1], "step \(step)")
      #expect(try depot.checker.check().photos == 3, "step \(step)")
      #expect(try stick.files() == [], "step \(step)")
      guard faulty.hasFailed else {
        #expect(step >= 5)
        #expect(error == nil)
        break
      }
    }
  }

  @Test func killingTheProgramAtRandomMomentsLosesAndDoublesNothing() throws {
    let scratch = try Scratch()
    let random = Seeded(9)
    try scratch.setUpByCommands()
    var killed = 0
    for round in 1...10 {
      try scratch.file("photo", random.bytes(3_000_000))
      try scratch.satchel("device add --form pump --set condition=good --photo photo")
      for words in ["device export stick", "depot import stick", "device receive stick"] {
        // Each try gets a little further than the last, until one reaches the end.
        var pause = 2000 + random.below(6000)
        while true {
          let process = try scratch.start(words)
          usleep(UInt32(pause))
          process.send(SIGKILL)
          let result = try process.finish()
          guard result.status == -9 else {
            #expect(result.status == 0, "\(words): \(result.output)\(result.errors)")
            break
          }
          killed = killed + 1
          pause = pause + 1000 + random.below(pause)
          try scratch.satchel("\(words.prefix { $0 != " " }) check")
        }
      }
      #expect(
        try scratch.satchel("device reports").column("reports", "state")
          == Array(repeating: "SYNCED", count: round))
      #expect(
        try scratch.satchel("depot reports").column("reports", "revision")
          == Array(repeating: "1", count: round))
    }
    #expect(killed >= 10)
  }

  @Test(arguments: [true, false]) func twoImportsAtOnceGiveEveryReportOnce(isSameStick: Bool) throws
  {
    let world = try World()
    let devices = [try world.device, try world.enrol("south")]
    let sticks = isSameStick ? [world.stick, world.stick] : [world.stick, try world.newStick()]
    for (device, stick) in zip(devices, sticks) {
      for _ in 0..<10 { try device.add(photos: [world.photo(200_000)]) }
      _ = try device.exporter.export(to: stick)
    }
    let results = try sticks.map { try world.scratch.start("depot import \($0) --json") }.map {
      try $0.finish()
    }
    #expect(results.map(\.status) == [0, 0])
    #expect(try results.reduce(0) { try $0 + $1.json.get("accepted") } == 20)
    for (device, stick) in zip(devices, sticks) {
      #expect(try device.receiver.receive(from: [stick]).counts[.synced] == 10)
    }
    #expect(try world.depot.checker.check().faults == [])
    #expect(try world.depot.reports.all().count == 20)
  }
}
