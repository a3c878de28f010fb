import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Checks a package's bag, its signatures and its ledger, and goes on after a fault to name them all.
final class Verifier {
  let bag: BagContents
  var result = Verification()
  /// From the entries that are proven to be in the ledger.
  /// Nil until the depot's key has been read.
  var signers: Signers?
  var enrolments: [PartyID: Signers.Signer] { signers?.devices ?? [:] }
  let rulings: UnmatchedRulings
  let entries: ProvenEntries
  /// The position of each signer's revocation.
  var revocations: [PartyID: Int] = [:]
  /// Where each restore is entered, and the state that it went back to.
  var restores: [(position: Int, time: Timestamp, state: Checkpoint)] = []
  /// The last position that a time-stamp must cover. A restore is no part of any report.
  var lastEntry = 0
  /// The states that this ledger is shown to have passed through.
  var states = Set<Checkpoint>()
  /// When the depot says that it made the package.
  private(set) var made: Timestamp?
  /// The forms that have been read, each with the XForm that its text names.
  var xforms: [Digest: Digest?] = [:]
  /// The files that reports name, and that the depot says it does not have.
  var absent = Set<String>()

  /// The hashes of upload records.
  var uploads = Set<Digest>()
  /// The hashes of reviews' lines, by their positions.
  var reviews: [Int: Digest] = [:]
  /// The names of phones' XML files, which lie among the photos.
  var submissions = Set<String>()

  init(_ bag: BagContents) throws {
    self.bag = bag
    rulings = try UnmatchedRulings()
    entries = try ProvenEntries()
  }

  func run() throws {
    result.desktopFiles = bag.desktopFiles
    try checkBag()
    var announced = 0
    try attempt(BagName.package) {
      let record = try JSONValue(parsing: content(BagName.package))
      guard try record.get("v") <= BagName.format || !result.faults.isEmpty else {
        throw SatchelError(
          .formatTooNew, tr("It was made by a newer Satchel."),
          hint: tr("Update Satchel, or follow its verify.txt."))
      }
      result.depotName = try record.get("depotName")
      result.depot = try DepotKeys(told: record.get("signingKey"), changes: record.keyChanges())
      announced = try record.get("reports")
      made = try? record.get("made")
      guard try record.get("depotId") == result.depot?.id else {
        throw Self.fault(tr("its depot ID is not that of its key"))
      }
    }
    guard let depot = result.depot else { return }
    let key = depot.signingKey
    signers = Signers(depot: depot)
    try attempt(BagName.tagManifest) {
      try checkSignature(of: BagName.tagManifest, by: key, as: .evidence)
    }
    try attempt(BagName.checkpoint) {
      try checkSignature(of: BagName.checkpoint, by: key, as: .checkpoint)
      let signed = try SignedCheckpoint(
        text: content(BagName.checkpoint), signature: Signature(blob: []))
      guard signed.depotID == depot.id else { throw Self.fault(tr("it is another depot's")) }
      result.checkpoint = signed.checkpoint
    }
    guard let checkpoint = result.checkpoint else { return }
    try checkLedger(against: checkpoint, of: depot.id)
    try attempt(BagName.signers) {
      guard
        try content(BagName.signers)
          == BagName.signersText(depot: depot, devices: enrolments.values.map(\.key))
      else {
        throw Self.fault(tr("it does not list just the depot and the enrolled devices"))
      }
    }
    try checkReports(depot: depot)
    for id in try rulings.operations() {
      fault(tr("operation \(id)"), tr("the ledger has a verdict on it, but it is left out"))
    }
    for hash in uploads.sorted() {
      fault(tr("upload \(hash.short)"), tr("the ledger has it, but it is left out"))
    }
    for position in reviews.keys.sorted() {
      fault(tr("review \(position)"), tr("the ledger has it, but it is left out"))
    }
    try checkThatEveryFileIsNamed()
    if result.reportCount != announced {
      fault(
        BagName.package,
        tr("it announces \(announced, "report"), and there are \(result.reportCount)"))
    }
    try bag.files.forEachName(under: BagName.photos) {
      if !submissions.contains($0) { result.photos += 1 }
    }
  }

  static func fault(_ reason: String) -> SatchelError {
    SatchelError(.evidenceInvalid, reason, hint: "")
  }

  func fault(_ subject: String, _ reason: String) {
    result.faults.append(FieldFault(subject, reason))
  }

  /// A failure in `body` is one more fault, unless it is this machine's own.
  func attempt(_ subject: String, _ body: () throws -> Void) throws {
    do { try body() } catch let error as SatchelError
      where ![.formatTooNew, .ioError, .diskFull].contains(error.code)
    {
      fault(subject, error.message)
    }
  }

  func content(_ name: String) throws -> Bytes {
    guard let content = try bag.files.content(of: name) else {
      throw Self.fault(tr("\(name) is missing or too large"))
    }
    return content
  }

  func signature(of name: String) throws -> Signature {
    Signature(armoured: try content(BagName.signature(of: name)))
  }

  func checkSignature(of name: String, by key: PublicKey, as namespace: Signature.Namespace) throws
  {
    try Self.check(content(BagName.signature(of: name)), on: content(name), by: key, as: namespace)
  }

  static func check(
    _ armoured: Bytes, on message: Bytes, hash: Digest? = nil, by key: PublicKey,
    as namespace: Signature.Namespace
  ) throws {
    // No manifest covers the last signature, so not even its line breaks may change.
    guard case let signature = Signature(armoured: armoured), signature.armoured == armoured,
      signature.isValid(for: message, hash: hash, by: key, as: namespace)
    else { throw fault(tr("its signature is not valid")) }
  }

  /// A reader would take any file in these folders for part of a report.
  private func checkThatEveryFileIsNamed() throws {
    // After another fault, the files of the record that has it would only be named a second time.
    guard result.faults.isEmpty else { return }
    let folders = [BagName.photos, BagName.forms, BagName.assignments]
    let records = ["operations", "decisions", "reviews", "uploads"].map {
      "\(BagName.reports)*/\($0)/*.json"
    }
    for pattern in folders.map({ $0 + "*" }) + records {
      // The XForm beside a converted form is named by nothing but its own hash.
      for name in try bag.files.unnamedFiles(matching: pattern)
      where try name != bag.files.hash(of: name).map(BagName.xform) {
        fault(name, tr("no signed record names it"))
      }
    }
  }

  private func checkBag() throws {
    try [BagName.tagManifest, BagName.signature(of: BagName.tagManifest)].forEach(
      bag.files.markListed)
    for manifest in [BagName.tagManifest, BagName.manifest] {
      let isThere = try bag.files.forEachLine(of: manifest) { line in
        let name = Bytes(line.dropFirst(66)).text
        guard let hash = try bag.files.hash(of: name) else {
          return fault(name, tr("it is listed in \(manifest), but is missing"))
        }
        try bag.files.markListed(name)
        if !line.starts(with: "\(hash)  ".utf8) {
          fault(name, tr("it does not match its hash in \(manifest)"))
        }
      }
      if !isThere { fault(manifest, tr("it is missing")) }
    }
    for name in try bag.files.unlistedNames() {
      fault(name, tr("it was added: no manifest lists it"))
    }
    if try bag.files.content(of: BagName.declaration) != BagName.declarationText {
      fault(BagName.declaration, tr("it does not declare BagIt 1.0"))
    }
  }
}
