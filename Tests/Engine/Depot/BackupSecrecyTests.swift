import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct BackupSecrecyTests {
  private let world: World
  private let backup: Path
  private let photo: Bytes

  init() throws {
    world = try World(inMemory: true)
    backup = world.scratch.path / "backup"
    let file = try world.photo(100_000, named: "secret-name.jpg")
    photo = try file.path.bytes
    try world.device.add(#"{"condition": "good", "note": "secret-answer"}"#, photos: [file])
    try world.trip()
  }

  /// What a thief could learn from the bytes and the names of a folder.
  private func leaks(in folder: Path) throws -> [String] {
    let hash = Digest(of: photo).description
    let texts = ["secret-", "north", "Test depot", "PRIVATE KEY", "AGE-SECRET", "SQLite", hash]
    let needles: [Bytes] = texts.map { Bytes($0) } + [Bytes(photo[5000..<5016])]
    let holding = try needles.flatMap { try folder.filesContaining($0) }
    let named = try folder.files().filter { $0.name == hash }
    return (holding + named).map(\.name)
  }

  @Test func nothingCanBeReadAndAgeAloneOpensItWithTheSheet() throws {
    _ = try world.depot.backups.backUp(to: backup)
    #expect(try leaks(in: backup) == [])
    #expect(try (world.depot.folder / "tmp").files() == [])
    try world.scratch.file("sheet", World.recoveryCode.identity.file)
    let output = try world.scratch.shell(
      """
      age -d -i sheet backup/encrypted/*/backup.sqlite.age >plain.sqlite
      sqlite3 plain.sqlite 'SELECT line FROM operations'
      age -d -i sheet backup/encrypted/*/photos/*/* | sha256sum
      age -d -i sheet backup/encrypted/*/keys/signing.key.age | cmp - depot/keys/signing.key
      """)
    #expect(output.contains("secret-answer") && output.contains(Digest(of: photo).description))
  }

  @Test func theFirstBackupForASheetTakesItsCodeAndLaterOnesAskForNothing() throws {
    let scratch = world.scratch
    func run(_ words: String, code: String, status: Int) throws -> JSONValue {
      try scratch.satchel(words, status: status, variables: ["SATCHEL_RECOVERY_CODE": code])
    }
    _ = try world.depot.backups.backUp(to: backup)
    let code: String = try scratch.satchel("depot recovery new").get("recoveryCode")
    #expect(try scratch.files(in: world.depot.folder, holding: [code]) == [])
    #expect(
      try scratch.satchel("depot status").column("warnings", "code").contains(
        "RECOVERY_SHEET_NEEDED"))
    #expect(try run("depot backup backup", code: "", status: 1).errorCode == "STORE_LOCKED")
    #expect(
      try run("depot backup backup", code: "\(World.recoveryCode)", status: 1).errorCode
        == "CODE_INCORRECT")
    try scratch.file("code", "\u{feff} \(code.lowercased().replacing("-", with: " "))\r\n")
    #expect(
      try run("depot backup backup --recovery-code-file code", code: "", status: 3).get(
        "photosCopied") == 1)
    #expect(try run("depot backup backup", code: "", status: 3).get("photosCopied") == 0)
    #expect(try disk.list(backup / "encrypted").count == 1)

    #expect(
      try run("depot restore backup --store new", code: "", status: 1).errorCode == "STORE_LOCKED")
    #expect(
      try scratch.satchel("depot restore backup --store new", status: 1).errorCode
        == "CODE_INCORRECT")
    #expect(try run("depot restore backup --store new", code: code, status: 0).get("photos") == 1)
  }

  @Test func aReadableBackupIsReplacedWholeWhereverThePowerIsCut() throws {
    _ = try world.depot.backups.backUp(to: backup, isEncrypted: false)
    #expect(try leaks(in: backup) != [])
    for step in 0... {
      let copy = try world.snapshot(backup)
      let faulty = FaultyDisk(.powerCut, atStep: step)
      let result = try? world.open(depot: world.depot.folder) { $0.files = faulty }.backups.backUp(
        to: copy)
      try faulty.dropUnflushed()
      #expect(try DepotCreator(in: world.unique("restored")).restore(from: copy).check.photos == 1)
      guard faulty.hasFailed else {
        #expect(try leaks(in: copy) == [])
        #expect(result?.warnings.map(\.code) == [.tracesMayRemain, .sameDisk])
        #expect(
          failure { try world.depot.backups.backUp(to: copy, isEncrypted: false) }?.code
            == .alreadyExists)
        return
      }
      _ = try world.depot.backups.backUp(to: copy)
      #expect(try disk.list(copy).map(\.name).sorted() == ["backup.json", "encrypted"])
    }
  }

  @Test(arguments: [true, false], [true, false])
  func aPhotoThatOnlyTheOldBackupHasIsNotLostWithIt(wasEncrypted: Bool, isKnownLost: Bool) throws {
    _ = try world.depot.backups.backUp(to: backup, isEncrypted: wasEncrypted)
    try (world.depot.folder / "photos").files()[0].edit { $0[9] ^= 1 }
    if isKnownLost { _ = try world.depot.checker.check() }
    let code = try world.depot.sheets.make().code
    _ = try world.depot.backups.backUp(to: backup, code: code)
    let restored = try DepotCreator(in: world.unique("restored")).restore(from: backup, code: code)
      .depot
    for depot in [world.depot, restored] {
      #expect(try depot.checker.check().faults == [])
      #expect(try depot.reports.all().map(\.missingPhotoCount) == [0])
    }
  }

  /// Sheets lie in safes for years, so what a code stands for can never change.
  @Test func aCodeAlwaysGivesTheSameKeys() throws {
    let code = try RecoveryCode(typed: "aged a67e y2sm bOl3 yp6O IHVC 8NAM")
    #expect(code.sheetID == "6893202e")
    #expect(
      code.identity.file.text
        == "AGE-SECRET-KEY-1CTS4K9GRLHQSF2G92FWX5A57VG47G493LSKSEPNPFA7LUXXN9UJQKF6HLA\n")
  }

  @Test func everyWrongCharacterAndEverySwapOfNeighboursIsCaught() throws {
    let symbols = Bytes(World.recoveryCode.description.replacing("-", with: ""))
    var slips: [Bytes] = []
    for index in symbols.indices {
      for other in "0123456789ABCDEFGHJKMNPQRSTVWXYZ".utf8 {
        slips.append(symbols)
        slips[slips.count - 1][index] = other
      }
      slips.append(symbols)
      slips[slips.count - 1].swapAt(index, max(0, index - 1))
    }
    let accepted = slips.filter { (try? RecoveryCode(typed: $0.text)) != nil }
    #expect(Set(accepted) == [symbols])
  }
}
