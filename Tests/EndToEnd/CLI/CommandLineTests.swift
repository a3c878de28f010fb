import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct CommandLineTests {
  @Test func theLoopGivesTheFieldsThatScriptsRelyOn() throws {
    let scratch = try Scratch()
    func expect(_ value: JSONValue, has keys: String, at source: SourceLocation = #_sourceLocation)
    {
      #expect(
        keys.split(separator: " ").filter { value[String($0)] == nil } == [], sourceLocation: source
      )
    }
    try scratch.setUpByCommands()
    expect(try scratch.satchel("depot keys"), has: "depotId fingerprint signingKey identityFile")
    try scratch.file("jobs.csv", "id,account,form\nA,north,pump\n")
    try scratch.satchel("depot assignments import jobs.csv")
    expect(
      try scratch.satchel("depot assignments list").list("assignments")[0],
      has: "id account form title due details")
    let id: String = try scratch.satchel("device new --form pump").get("reportId")
    try scratch.satchel(
      "device answer", String(id.suffix(8)), "--set", "condition=good", "flow=2.50", "--set",
      "note=a=b")
    try scratch.satchel("device attach", id, "form.json", "jobs.csv", "--caption", "Papers")
    try scratch.satchel("device detach", id, "jobs.csv")
    expect(try scratch.satchel("device complete", id), has: "reportId operationId")
    expect(try scratch.satchel("device export stick"), has: "files operations photos remaining")
    let imported = try scratch.satchel("depot import stick")
    expect(
      imported, has: "accepted conflicts rejected duplicates photosStored files receipts warnings")
    expect(try imported.list("files")[0], has: "path status code")
    expect(
      try scratch.satchel("device sync stick"),
      has: "receipts counts files operations photos remaining")
    expect(
      try scratch.satchel("device assignments").list("assignments")[0],
      has: "id account form title due details")
    expect(
      try scratch.satchel("device show", id),
      has: "reportId state code revision photosMissing payload photos serverPayload")
    #expect(
      try scratch.satchel("device status")["counts"]
        == json(#"{"DRAFT": 0, "PENDING": 0, "SYNCED": 1, "CONFLICT": 0, "REJECTED": 0}"#))
    expect(
      try scratch.satchel("depot reports").list("reports")[0],
      has: "reportId account formId revision photosMissing")
    expect(
      try scratch.satchel("depot devices").list("devices")[0],
      has: "deviceId account fingerprint signingKey revoked lastHeard flags")
    let shown = try scratch.satchel("depot show", id)
    #expect(shown["payload"]?.description == #"{"condition":"good","flow":2.50,"note":"a=b"}"#)
    expect(try shown.list("photos")[0], has: "name sha256 size mediaType path")
    expect(try shown.list("history")[0], has: "operationId status code revision payload")
  }

  @Test func theClerkIsToldWhatIsLeftToDo() throws {
    let world = try World()
    try world.assign("A")
    let moved = try world.device.add(assignment: "A")
    let scratch = world.scratch
    try world.assign("A", to: "south")
    try world.trip()
    let operation = try world.depot.decisions.waiting().list[0].id
    #expect(
      try scratch.satchel("depot resolve \(operation) --accept --reason Done").column(
        "warnings", "message")[0].contains("assign A --cancel"))
    try scratch.satchel("depot amend \(moved) --set flow=2.5")
    #expect(try world.depot.payload(moved)?["flow"] == 2.5)
    try world.device.add()
    _ = try (world.device.exporter.export(to: world.stick), world.depot.accounts.revoke("north"))
    #expect(try scratch.start("depot import stick").finish().output.contains("1 to review"))
  }

  @Test func aConflictIsShownSideBySideAndDecidedWithAReason() throws {
    let scratch = try Scratch()
    try scratch.setUpByCommands()
    let id: String = try scratch.satchel("device add --form pump --set condition=good").get(
      "reportId")
    try scratch.file("patch.json", #"{"condition": "worn"}"#)
    for words in [
      "device export stick", "depot import stick", "depot amend \(id) --answers patch.json",
      "device amend \(id) --set condition=failed", "device complete \(id)", "device sync stick",
      "depot import stick", "device receive stick",
    ] {
      try scratch.satchel(words)
    }
    for side in ["device", "depot"] {
      #expect(
        try scratch.start("\(side) show \(id)").finish().output.contains(
          /condition +good +failed +worn +! changed on both sides/))
    }
    let operation = try scratch.satchel("depot review").column("open", "operationId")[0]
    try scratch.satchel("depot resolve \(operation) --accept", status: 64)
    try scratch.satchel("depot resolve \(operation) --accept --reason", "Seen on site")
    #expect(
      try scratch.start("depot show \(id)").finish().output.contains(
        /clerk accepted it at the depot, .*: Seen on site/))
  }

  @Test(arguments: [
    ("depot imoprt x", "`import`"), ("dpeot status", "`depot`"),
    ("device export x --partiy 1", "`--parity`"), ("import x", "`satchel depot import`"),
    ("device export", "DIR is missing"), ("device new", "exactly one"),
    ("depot init", "--name NAME is missing"), ("device export x --parity many", "0 to 100"),
  ])
  func badUsageIs64AndSaysWhatWasMeant(words: String, expected: String) throws {
    let scratch = try Scratch()
    let result = try scratch.start(words).finish()
    #expect(
      result.status == 64,
      "\(result.errors)")
    #expect(
      result.errors.contains(expected),
      "\(result.errors)")
    #expect(
      result.output.isEmpty,
      "\(result.errors)")
  }

  @Test func statusesTellDoneFromFailedFromSomethingLeft() throws {
    let scratch = try Scratch()
    #expect(
      try scratch.satchel("depot status", status: 1)["error"]?.object?.keys == [
        "code", "message", "hint",
      ])
    try scratch.setUpByCommands()
    #expect(try scratch.start("depot import stick").finish().output.contains("Nothing to import"))
    #expect(try scratch.satchel("device receive stick")["receipts"] == 0.json)
    #expect(try scratch.start("device export stick").finish().output.hasSuffix("safe to unplug.\n"))
    #expect(try scratch.start("device export stick --quiet").finish().output == "")
    try scratch.file("stick/empty.satchel", "")
    #expect(
      try scratch.satchel("depot import stick", status: 3).column("files", "status").sorted() == [
        "imported", "refused",
      ])
    #expect(
      try scratch.satchel("depot form retire pump 1", status: 1).errorCode == "CONFIRMATION_NEEDED")
    try scratch.satchel("depot form retire pump 1 --yes")
  }

  @Test func theStoreIsNamedAnywhereOrLiesInTheDataFolder() throws {
    let scratch = try Scratch()
    try scratch.shell(
      "satchel depot init --name A; XDG_DATA_HOME=$PWD/xdg satchel depot init --name B; satchel depot --store c init --name C"
    )
    let names = try [".local/share/satchel/depot", "xdg/satchel/depot", "c"].map {
      try scratch.satchel("depot keys --store", $0)["name"]?.string
    }
    #expect(names == ["A", "B", "C"])
  }

  @Test func controlCharactersNeverReachTheTerminal() throws {
    let scratch = try Scratch()
    try scratch.setUpByCommands()
    let id: String = try scratch.satchel(
      "device add --form pump --set condition=good --set", "note=\u{1b}[2J\u{9b}\u{202e}\u{7}"
    ).get("reportId")
    for result in [
      try scratch.start("device show \(id)").finish(),
      try scratch.start("device show", ["\u{1b}[2J"]).finish(),
    ] {
      #expect((result.output + result.errors).contains("[2J"))
      #expect(
        !(result.output + result.errors).unicodeScalars.contains {
          "\u{1b}\u{9b}\u{202e}\u{7}".unicodeScalars.contains($0)
        })
    }
  }

  @Test func twoProcessesThatCompleteOneDraftMakeOneOperation() throws {
    let scratch = try Scratch()
    try scratch.setUpByCommands()
    for _ in 0..<5 {
      let id: String = try scratch.satchel("device new --form pump").get("reportId")
      try scratch.satchel("device answer \(id) --set condition=good")
      let racers = try (0..<2).map { _ in try scratch.start("device complete \(id)") }
      #expect(try racers.map { try $0.finish().status }.sorted() == [0, 1])
    }
    #expect(try scratch.satchel("device export stick")["operations"] == 5.json)
  }

  @Test func theDemoRunsFromAnyFolderAndEndsConfirmed() throws {
    let scratch = try Scratch()
    let output = try scratch.shell("satchel demo out")
    #expect(output.contains("REPORT_CONFLICT"))
    #expect(output.contains("SCHEMA_UNSUPPORTED"))
    #expect(
      try Set(scratch.satchel("device reports --store out/device").column("reports", "state")) == [
        "SYNCED"
      ])
    #expect(try scratch.satchel("demo out", status: 1).errorCode == "ALREADY_EXISTS")
  }

  @Test(arguments: [">/dev/full", ">&-", "--json >/dev/full", "--quiet --json >&- <&-"])
  func whenOutputIsLostStandardErrorSaysWhatWasDone(redirection: String) throws {
    let world = try World()
    _ = try world.device
    let result = try world.scratch.run([
      "bash", "-c",
      "satchel device add --store device --form pump --set condition=good \(redirection)",
    ])
    #expect(result.status == 3)
    #expect(
      try result.errors.contains("The report \(world.device.reports.all()[0].id.short) is queued."))
  }

  @Test func aFailureIsToldEvenIfItsJSONCannotBeWritten() throws {
    let result = try Scratch().run(["bash", "-c", "satchel depot status --json >/dev/full"])
    #expect(result.errors.contains("[STORE_MISSING]"))
  }

  @Test func aKeyFileThatWouldBeCutShortCannotSetAPassphraseButStillOpensAStore() throws {
    let world = try World()
    let invite = try world.invite("north")
    try world.scratch.file("key", Bytes("ab\u{c}") + world.random.bytes(29).map { $0 & 0x7f | 1 })
    try world.scratch.file("line", "ab\r\n\r\n")
    let words = "device init --lock --invite \(invite.path) --code \(invite.code) --passphrase-file"
    #expect(try world.scratch.satchel("\(words) key", status: 1).errorCode == "INPUT_INVALID")
    try world.scratch.satchel("\(words) line")
    try world.scratch.satchel("device status --passphrase-file key")
  }

  @Test(arguments: ["case.zip", "case.tar", "case"]) func evidenceGivenForABundleIsCalledWhatItIs(
    name: String
  ) throws {
    let world = try World()
    try world.device.add()
    try world.trip()
    _ = try world.depot.evidence.write(of: nil, to: world.scratch.path / name)
    let others = [
      "device receive", "media check",
      "device init --no-lock --store x --code 0000000000000000 --invite",
    ]
    for words in ["depot import"] + (name == "case" ? [] : others) {
      let result = try world.scratch.start("\(words) \(name)").finish()
      #expect((result.output + result.errors).contains("It is an evidence package"), "\(words)")
    }
  }

  @Test func discardingAStrangersBundlesLeavesOthersWaitingAndLosesNothing() throws {
    let world = try World()
    let devices = try ["north", "south"].map { account in
      let device = try world.enrol(account)
      _ = try world.depot.invites.cancel(account)
      try device.add()
      _ = try device.exporter.export(to: world.stick)
      return device
    }
    let scratch = world.scratch
    let fingerprint = devices[0].signingKey.fingerprint
    try scratch.satchel("depot import stick", status: 3)
    #expect(try scratch.satchel("depot discard", fingerprint).get("discarded") == 1)
    #expect(try scratch.satchel("depot review").column("waiting", "account") == ["south"])
    #expect(try (world.depot.folder / "waiting").files().count == 1)
    #expect(try scratch.satchel("depot discard", fingerprint, status: 1).errorCode == "NOT_FOUND")
    // The device still has its work, so a discard by mistake costs only a trip.
    try scratch.satchel("depot import stick", status: 3)
    #expect(try scratch.satchel("depot approve --account north", fingerprint).get("accepted") == 1)
  }
}
