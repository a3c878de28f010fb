import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct EvidenceTests {
  private let world: World
  /// It has three revisions, a dismissed proposal, a photo and a missing photo. Its device is revoked.
  private let id: ReportID
  private let other: ReportID
  private let bag: Path
  private var fingerprint: String { world.depot.signingKey.fingerprint }

  init() throws {
    world = try World()
    try world.assign("A")
    try world.assign("other job")
    let markup = "<script>alert(1)</script>\"'&"
    let jpeg = NewPhoto(
      try (projectFolder / "samples/photos/plate.jpg").copy(to: world.scratch.path / "<b>\".jpg"),
      field: "plate", caption: markup)
    id = try world.device.add(
      JSONValue.record(["condition": "good", "note": markup]).description, assignment: "A",
      photos: [jpeg, world.photo()])
    other = try world.device.add(
      #"{"condition": "good", "note": "other answer"}"#, assignment: "other job",
      photos: [world.photo()])
    try world.trip()
    for flow in 1...2 { _ = try world.depot.amend(id, patch: .record(["flow": flow]), by: "clerk") }
    try world.device.change(id, #"{"flow": 7}"#)
    try world.trip()
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[0].operation.id, .dismissed, by: "clerk", reason: markup)
    try disk.remove(#require(world.depot.reports.show(id).photos[1].path))
    _ = try world.depot.checker.check()
    _ = try world.depot.accounts.revoke("north")
    bag = try world.depot.evidence.write(of: [id], to: world.scratch.path / "bag").path
  }

  private func verify(_ path: Path? = nil, against older: Path? = nil) -> Verification.Status {
    (try? Verification(of: path ?? bag, depotFingerprint: fingerprint, against: older).status)
      ?? .failed
  }

  /// Makes the manifests agree with the files again, and signs them with `key` if there is one.
  private func recomputeManifests(signingWith key: String?) throws {
    let sign = key.map {
      "rm tagmanifest-sha256.txt.sig; ssh-keygen -q -Y sign -f \($0) -n satchel-evidence tagmanifest-sha256.txt"
    }
    try world.scratch.shell(
      """
      cd bag; find data -type f | xargs sha256sum > manifest-sha256.txt
      sha256sum bagit.txt bag-info.txt manifest-sha256.txt allowed_signers index.html verify.txt > tagmanifest-sha256.txt; \(sign ?? "")
      """)
  }

  @Test(arguments: ["folder", "p.zip", "p.tar"]) func bagitAndThePackagesOwnRecipeAcceptIt(
    name: String
  ) throws {
    try world.scratch.satchel("depot evidence --all --out lacking", status: 3)
    try world.scratch.shell("cp -a device/photos depot")
    _ = try world.depot.checker.check()
    #expect(try world.scratch.satchel("depot evidence --all --out", name)["reports"] == 2.json)
    #expect(
      try world.scratch.satchel("verify \(name) --depot", fingerprint)["status"]
        == .string("verified"))
    let unpack =
      ["p.zip": "python3 -m zipfile -e p.zip .; cd p", "p.tar": "tar -xf p.tar; cd p"][name]
      ?? "cd folder"
    let output = try world.scratch.shell(
      "\(unpack); \(python) -m bagit --quiet --validate .; sh verify.txt '\(fingerprint)'")
    #expect(output.split(separator: "\n").count { $0.hasPrefix("Good \"satchel-operation\"") } == 5)
    for wrong in ["", "SHA256:", "SHA256:another"] {
      #expect(
        try world.scratch.run(["bash", "-c", "cd bag; sh verify.txt \(wrong)"]).status
          == (wrong.isEmpty ? 3 : 1))
    }
  }

  @Test func itHoldsTheWholeReportAndNothingOfAnyOther() throws {
    let result = try Verification(of: bag, depotFingerprint: fingerprint)
    #expect(
      (result.reportCount, result.operations, result.photos, result.missingPhotoCount) == (
        1, 4, 1, 1
      ))
    let kinds = try (bag / "data/ledger").files("json").map {
      try JSONValue(parsing: $0.bytes).get("kind") as String
    }
    #expect(
      kinds.sorted() == [
        "decision", "enrolment", "revocation", "verdict", "verdict", "verdict", "verdict",
      ])
    #expect(try bag.files("jpg").count == 1)
    #expect(try (bag / "data/assignments").files().count == 1)
    #expect(try (bag / "data/forms").files().count == 1)
    let detail = try world.depot.reports.show(other)
    for trace in [
      "other job", "other answer", "\(other)", "\(detail.history[0].operation.id)",
      "\(detail.photos[0].photo.sha256)",
    ] {
      #expect(try bag.filesContaining(Bytes(trace)) == [])
    }
  }

  @Test func markupStaysTextAndWhatIsMissingIsMarked() throws {
    let page = try bag.files("html").map { try $0.bytes.text }.joined()
    #expect(!page.contains("<script"))
    #expect(!page.contains("<b>"))
    #expect(page.contains("&#60;script&#62;alert(1)&#60;/script&#62;&#34;&#39;&#38;"))
    for words in [
      ">Missing<", "Condition", "Name plate", "DISMISSED", "the depot, not by a device",
      EvidenceClaim.doesNotProve,
    ] { #expect(page.contains(words)) }
  }

  @Test func oneFlippedBitInAnyFileOrAFileAddedOrRemovedFails() throws {
    for file in try bag.files() {
      let original = try file.bytes
      for index in [0, original.count - 1, world.random.below(original.count)] {
        try file.edit { $0[index] ^= 1 << world.random.below(8) }
        #expect(verify() == .failed, "\(file) at \(index)")
        try file.put(original)
      }
      try disk.remove(file)
      #expect(verify() == .failed, "\(file)")
      try file.put(original)
    }
    for name in ["extra.txt", "data/extra.txt"] {
      try (bag / name).put([])
      #expect(
        try Verification(of: bag, depotFingerprint: fingerprint).faults.map(\.field) == [name])
      try disk.remove(bag / name)
    }
    #expect(verify() == .incomplete)
  }

  @Test func recomputedManifestsFailWithoutTheDepotsKey() throws {
    try (bag / "index.html").edit { $0 += [10] }
    try recomputeManifests(signingWith: nil)
    #expect(verify() == .failed)
    try recomputeManifests(signingWith: "../device/keys/signing.key")
    #expect(verify() == .failed)
    try recomputeManifests(signingWith: "../depot/keys/signing.key")
    #expect(verify() == .incomplete)
  }

  @Test func successNeedsTheFingerprintThatThePersonSupplies() throws {
    #expect(try world.scratch.satchel("verify bag", status: 3)["status"] == .string("intact"))
    let stranger = SigningKey(random: world.random.bytes).publicKey.fingerprint
    #expect(
      try world.scratch.satchel("verify bag --depot", stranger, status: 1).errorCode
        == "EVIDENCE_INVALID")
    #expect(
      try world.scratch.start("depot keys --sheet").finish().output.contains(
        "--depot \(fingerprint)"))
  }

  @Test(arguments: [
    "a.writestr('../escape', '')", "a.writestr('/escape', '')",
    "a.writestr('p/bomb', bytes(200 << 20), 8)", "link",
  ])
  func aHostileArchiveIsRefusedAndWritesNothing(addition: String) throws {
    let name = addition == "link" ? "p.tar" : "p.zip"
    _ = try world.depot.evidence.write(of: [id], to: world.scratch.path / name)
    try world.scratch.shell(
      addition == "link"
        ? "mkdir p; ln -s /etc/hostname p/link; tar -rf p.tar p/link; rm -r p"
        : "python3 -c \"import zipfile; a = zipfile.ZipFile('p.zip', 'a'); \(addition); a.close()\""
    )
    let before = try world.scratch.path.files()
    let message = try world.scratch.satchel("verify \(name) --depot", fingerprint, status: 1)[
      "error"]?["message"]?.string
    #expect(message?.contains("Nothing was unpacked") == true)
    #expect(try world.scratch.path.files() == before)
  }

  @Test func desktopFilesAndChangedLetterCaseAreMentionedAndForgiven() throws {
    try world.scratch.shell(
      """
      cd bag; echo x | tee .DS_Store data/photos/Thumbs.db data/._checkpoint.txt desktop.ini; mv bagit.txt BAGIT.TXT; mv data DATA
      cd ..; mkdir -p __MACOSX/bag; echo x > __MACOSX/bag/._data; python3 -m zipfile -c again.zip bag __MACOSX
      """)
    #expect(
      try world.scratch.satchel("verify bag --depot", fingerprint, status: 3).list("litter").count
        == 4)
    #expect(
      try world.scratch.start("verify again.zip --depot \(fingerprint)").finish().output.contains(
        /litter.*DS_Store.*\nINCOMPLETE/))
  }

  @Test(.enabled(if: Mount.hasLoopAndFUSE, "there is no loop device or no FUSE here"))
  func itVerifiesAfterATripThroughFAT() throws {
    try Mount.with(.fat, at: "fat", in: world.scratch) {
      try world.scratch.shell("cp -r bag fat/; cp -r fat/bag back")
      #expect(verify(world.scratch.path / "fat/bag") == .incomplete)
      #expect(verify(world.scratch.path / "back") == .incomplete)
    }
  }

  @Test func aNewerPackageShowsThatTheHistoryOnlyGrewUnlessItWasRewritten() throws {
    func package(after count: Int, at depot: DepotEngine) throws -> Path {
      for number in 0..<count {
        _ = try depot.amend(other, patch: .record(["flow": number]), by: "clerk")
      }
      return try depot.evidence.write(of: [other], to: world.unique("p.tar")).path
    }
    let fork = try world.open(depot: world.snapshot(world.depot.folder))
    let second = try package(after: 19, at: world.depot)
    let third = try package(after: 30, at: world.depot)
    #expect(
      [
        verify(second, against: bag), verify(third, against: bag), verify(third, against: second),
        verify(bag, against: bag),
      ] == [.verified, .verified, .verified, .incomplete])
    let sameLength = try package(after: 19, at: fork)
    let longer = try package(after: 5, at: fork)
    #expect(
      [
        verify(bag, against: second), verify(sameLength, against: second),
        verify(longer, against: second),
      ] == Array(repeating: .failed, count: 3))
  }

  @Test func filtersNarrowItAndAFailureLeavesNothing() throws {
    let day = TestClock.start.day
    #expect(
      try world.scratch.satchel(
        "depot evidence --all --out a --account NORTH --form pump --assignment A --from \(day) --until \(day)",
        status: 3
      )["reports"] == 1.json)
    let before = try disk.list(world.scratch.path)
    #expect(
      try world.scratch.satchel("depot evidence --all --out b.zip --until 2001-01-01", status: 1)
        .errorCode == "NOT_FOUND")
    #expect(
      try world.scratch.satchel("depot evidence \(id.short) --out a", status: 1).errorCode
        == "ALREADY_EXISTS")
    try #require(world.depot.reports.show(other).photos[0].path).edit { $0[0] ^= 1 }
    for name in ["b", "b.tar"] {
      #expect(
        try world.scratch.satchel("depot evidence --all --out", name, status: 1).errorCode
          == "STORE_DAMAGED")
    }
    #expect(try disk.list(world.scratch.path) == before)
  }

  @Test func aZipOrTarWhoseTopFolderHasAnAccentVerifies() throws {
    let world = try World()
    try world.device.add()
    try world.trip()
    _ = try world.depot.evidence.write(of: nil, to: world.scratch.path / "Enquête 井")
    try world.scratch.shell(
      """
      export LC_ALL=C.UTF-8
      \(python) -m zipfile -c flagged.zip Enq*; zip -qr plain.zip Enq*; tar -c --format=pax -f pax.tar Enq*
      """)
    for name in ["flagged.zip", "plain.zip", "pax.tar"] {
      try world.scratch.satchel("verify \(name) --depot", world.depot.signingKey.fingerprint)
    }
  }
}
