import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform
import Testing

@testable import TestSupport

/// On Linux's own vfat driver, with the power cut straight after each command.
@Suite(.failsOnHang, .serialized, KernelStick.isNeeded)
struct PulledStickTests {
  private let scratch: Scratch
  private let stick: KernelStick

  init() throws {
    scratch = try Scratch()
    stick = try KernelStick(in: scratch)
    try scratch.setUpByCommands()
  }

  /// Runs the program in the machine, and expects a stick that `fsck.vfat` passes.
  @discardableResult
  private func pull(after words: String, at source: SourceLocation = #_sourceLocation) throws
    -> String
  {
    let output = try stick.run("satchel \(words)")
    #expect(try stick.faults() == [], "\(words)", sourceLocation: source)
    return output
  }

  private func addReport(seed: Int) throws {
    try scratch.file("photo", Seeded(seed).bytes(100_000))
    try scratch.satchel("device add --form pump --set condition=good --photo photo")
  }

  private func deliverReport(seed: Int) throws {
    try addReport(seed: seed)
    _ = try scratch.folder("courier")
    try scratch.satchel("device export courier")
    try scratch.satchel("depot import courier")
  }

  /// Without this, the other tests could pass on a machine that loses nothing.
  @Test func aRenameWhoseFileIsNotFlushedLosesItsContent() throws {
    try stick.run("echo work >stick/a; sync stick/a stick; mv stick/a stick/b; sync stick")
    #expect(try (stick.copy(to: "left") / "b").bytes == [])
    #expect(try stick.faults() != [])
  }

  @Test(PublicData.isNeeded) func realPhotosGoRoundTheLoop() throws {
    let photos = try (PublicData.folder / "photos").files().filter {
      !["md", "txt"].contains($0.fileExtension)
    }
    for photo in photos {
      try scratch.satchel("device add --form pump --set condition=good --photo", "\(photo)")
    }
    for words in ["device export stick", "depot import stick", "device receive stick"] {
      #expect(try pull(after: words).contains("safe to unplug"))
    }
    let states = try scratch.satchel("device reports").column("reports", "state")
    #expect(states == Array(repeating: "SYNCED", count: 15))
    #expect(try scratch.satchel("depot check").get("photos") == 15)
    #expect(try disk.list(stick.copy(to: "left") / "satchel") == [])
  }

  @Test func whatReplacesAnOlderFileIsThereAndTheOlderIsGone() throws {
    for words in ["device export", "device export", "depot import", "depot receipts"] {
      try pull(after: "\(words) stick")
    }
    let files = try scratch.satchel("media check \(stick.copy(to: "left"))")
    #expect(try files.column("files", "status") == ["whole", "whole"])
    #expect(try files.column("files", "parity") == ["whole", "whole"])
    #expect(try pull(after: "device receive stick").contains("Applied 1 receipt"))
  }

  @Test func anInviteEnrols() throws {
    let code = try json(pull(after: "depot invite south --out stick/south.invite --json"))["code"]
    try pull(
      after: "device init --no-lock --store south --invite stick/south.invite --code \(code ?? "")")
  }

  @Test func aTableAndItsPhotosAreWholeAndSoIsTheTableThatReplacesIt() throws {
    for round in 1...2 {
      try deliverReport(seed: round)
      try pull(after: "depot export --form pump --out stick/t.csv --photos stick/photos")
      try scratch.satchel("depot export --form pump --out t.csv --photos photos")
      try stick.copy(to: "left")
      try scratch.shell("cmp t.csv left/t.csv; diff -r photos left/photos")
    }
  }

  @Test(arguments: ["case.zip", "case"]) func evidenceVerifies(name: String) throws {
    try deliverReport(seed: 1)
    let made = try json(pull(after: "depot evidence --all --out stick/\(name) --json"))
    let output = try pull(
      after: "verify stick/\(name) --depot \(made.get("fingerprint") as String)")
    #expect(output.hasPrefix("VERIFIED"))
  }

  @Test func eachBackupRestores() throws {
    for round in 1...2 {
      try deliverReport(seed: round)
      #expect(
        try !pull(after: "depot backup stick/backup --recovery-code-file recovery-code").contains(
          "warning"))
      try stick.copy(to: "left")
      #expect(
        try scratch.satchel(
          "depot restore left/backup --store \(round) --recovery-code-file recovery-code"
        ).get("photos") == round)
    }
  }

  @Test func aBackupThatIsCutOffAtAnyWriteLeavesOneThatRestores() throws {
    try deliverReport(seed: 1)
    try stick.run(
      "satchel depot backup stick/backup --recovery-code-file recovery-code; umount stick")
    try deliverReport(seed: 2)
    // Every backup of one depot gives its files the same names.
    try scratch.satchel("depot backup names", status: 3)
    let inner = try "backup/encrypted/\(disk.list(scratch.path / "names/encrypted")[0].name)"
    let code = try RecoveryCode(typed: (scratch.path / "recovery-code").bytes.text)
    var seen = Set<String>()
    var reportCounts = Set<Int>()
    try stick.forEachCut(of: "satchel depot backup stick/backup --recovery-code-file recovery-code")
    {
      // Clearing away a name that shares its clusters would destroy the file that has the other.
      #expect(try !stick.faults().contains { $0.contains("share clusters") })
      let state = try scratch.shell(
        """
        rm -rf left; mkdir -p left/backup
        inner=\(inner); mkdir -p left/$inner
        mcopy -n -i stick.img ::backup/backup.json left/backup
        mcopy -s -n -i stick.img ::$inner/backup.sqlite.age ::$inner/keys left/$inner
        # The new photo may not be there yet, and nor may its folder.
        for photo in $(cd names/encrypted/*; find photos -type f); do
          mkdir -p left/$inner/${photo%/*}
          mcopy -n -i stick.img ::$inner/$photo left/$inner/$photo 2>/dev/null || rm -f left/$inner/$photo
        done
        find left -type f -exec sha256sum {} + | sort
        """)
      guard seen.insert(state).inserted else { return }
      let restored = try DepotCreator(in: scratch.path / "restored-\(seen.count)").restore(
        from: scratch.path / "left/backup", code: code)
      let count = try restored.depot.reports.all().count
      let check = try restored.depot.checker.check()
      #expect(check.faults == [])
      #expect(check.photos == count)
      reportCounts.insert(count)
    }
    #expect(reportCounts == [1, 2])
  }

  @Test func anExportThatIsCutOffAtAnyWriteLeavesNoBundleOrAWholeOne() throws {
    try addReport(seed: 1)
    try stick.run("mkdir stick/satchel; umount stick")
    var sizes = Set<String>()
    try stick.forEachCut(of: "satchel device export stick") {
      #expect(try !stick.faults().contains { $0.contains("share clusters") })
      sizes.insert(
        try scratch.shell(
          "(mcopy -i stick.img '::satchel/*.satchel' - 2>/dev/null || echo -n none) | wc -c"))
    }
    #expect(sizes.count == 2)
    #expect(!sizes.contains("0\n"))
  }

  @Test func aStoreOnFATIsWarnedOf() throws {
    for words in ["init --name T", "status"] {
      #expect(try stick.run("satchel depot \(words) --store stick/depot").contains("[UNSAFE_DISK]"))
    }
  }

  @Test func aFolderThatCanHoldNoMoreIsNotCalledAFullDisk() throws {
    try deliverReport(seed: 1)
    // The longest names take 21 of a folder's 65,536 entries each, and the last few take one.
    // They are folders, since the mount option `flush` makes closing a file take a tenth of a second.
    let output = try stick.run(
      """
      mkdir stick/full
      seq -f stick/full/%g$(printf %0250d 0) 1000 4125 | xargs mkdir 2>/dev/null || true
      seq -f stick/full/%g 30 | xargs mkdir 2>/dev/null || true
      satchel depot evidence --all --out stick/full/case || true
      """)
    #expect(output.contains("the folder can hold no more files"))
  }
}
