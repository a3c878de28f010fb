@_exported import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// What checking an evidence package found. It needs no store.
public struct Verification: Sendable, JSONRepresentable {
  /// Whether a package can be relied on.
  public enum Status: String, Sendable, JSONRepresentable {
    /// Whole, and signed by the depot whose fingerprint was given.
    case verified
    /// Signed by the depot whose fingerprint was given, and unaltered, but a photo is missing.
    case incomplete
    /// Whole, but anyone can make a package that is whole with keys of their own.
    case intact
    /// It is not to be relied on.
    case failed
  }

  /// Why a ledger does not go on from an older package's, as the ledger itself tells it.
  package struct Restore: Sendable, JSONRepresentable {
    let time: Timestamp
    /// The length that it went back to.
    let length: Int
    /// How many entries the older package's ledger had after that.
    let lostEntries: Int

    package var json: JSONValue {
      .record(["time": time, "length": length, "lostEntries": lostEntries])
    }

    package var sentence: String {
      tr(
        "The ledger says that the depot was restored from a backup on \(time.readable). It then lost \(lostEntries, "entry", plural: "entries") that it had when the older package was made."
      )
    }
  }

  /// Returns the time that a stamp gives, or throws why it is not to be trusted.
  package typealias StampCheck = (EvidenceStamp) throws -> Timestamp

  /// Each thing that is wrong with it.
  public internal(set) var faults: [FieldFault] = []
  package internal(set) var desktopFiles: [String] = []
  /// What its depot calls itself.
  public internal(set) var depotName: String?
  var depot: DepotKeys?
  package var depotKey: PublicKey? { depot?.signingKey }
  package internal(set) var checkpoint: Checkpoint?
  /// How many reports the package holds.
  public internal(set) var reportCount = 0
  package internal(set) var operations = 0
  package internal(set) var photos = 0
  /// How many photos its reports name that the depot says it does not have.
  public internal(set) var missingPhotoCount = 0
  /// Operations and uploads for which there is only the depot's word.
  package internal(set) var signedByDepot = 0
  /// The older package's checkpoint, from which the ledger is shown to have only grown.
  package internal(set) var grewFrom: Checkpoint?
  package internal(set) var restore: Restore?
  /// Files that the older package holds, and this one marks as missing.
  package internal(set) var filesLostSince = 0
  /// Whether it shows that no entry on its reports is left out.
  package internal(set) var hasWholeLedger = false
  package internal(set) var stampCount = 0
  /// The time-stamps that cover all its entries, whoever made them.
  var coveringStamps: [EvidenceStamp] = []
  /// The earliest time that a trusted one of those gives.
  package private(set) var existedBy: Timestamp?
  /// Why each of the others is not trusted.
  package private(set) var stampDoubts: [FieldFault] = []
  /// Whether it and any older package are whole, so that a fault can only be a mismatch.
  package private(set) var arePackagesWhole = true
  private var isPinned = false
  /// Whether it can be relied on.
  public var status: Status {
    guard faults.isEmpty else { return .failed }
    guard isPinned else { return .intact }
    return missingPhotoCount > 0 ? .incomplete : .verified
  }

  init() {}

  /// Checks the package at a path: a folder, a `.zip` or a `.tar`.
  ///
  /// A verified package proves that keys which the depot attributes to its accounts signed these
  /// bytes, and that the depot recorded them. It does not prove who held a device, or where, or
  /// when, nor that no later revision exists. Say so wherever you show the result.
  ///
  /// - Parameters:
  ///   - path: The package.
  ///   - depotFingerprint: As the depot itself gave it, never from the package. Without it, the
  ///     status is at best `intact`.
  ///   - olderPackage: An earlier package, from which the depot's history must only have grown.
  ///   - progress: Is told how far it has come.
  /// - Throws: `SatchelError` only if a package cannot be read at all. Anything else is a fault.
  public init(
    ofPackageAt path: String, depotFingerprint: String?, olderPackage: String? = nil,
    progress: ProgressHandler? = nil
  ) async throws {
    self = try await runBlocking(progress) {
      try Verification(
        of: Path(path), depotFingerprint: depotFingerprint,
        against: olderPackage.map(Path.init(_:)),
        environment: $0)
    }
  }

  /// Fails only if a package cannot be read at all. Anything else is among the faults.
  ///
  /// - Parameter viewPath: A new folder, which gets the package's pages unless there is a fault.
  package init(
    of path: Path, depotFingerprint: String?, against olderPath: Path? = nil,
    checkingStampsBy stampCheck: StampCheck? = nil, viewAt viewPath: Path? = nil,
    environment: Environment = Environment()
  ) throws {
    func verify(_ path: Path, keepingPhotos: Bool) throws -> Verifier {
      try locatingErrors(in: "\(path)") {
        let verifier = try Verifier(BagContents(path, keepingPhotos: keepingPhotos, environment))
        try verifier.run()
        return verifier
      }
    }
    let view = try viewPath.map { try BagOutput($0, isFolder: true, environment) }
    let verifier = try verify(path, keepingPhotos: view != nil)
    self = verifier.result
    arePackagesWhole = faults.isEmpty
    if let depotFingerprint { pin(to: depotFingerprint) }
    if let older = try olderPath.map({ try verify($0, keepingPhotos: false) }) {
      arePackagesWhole = arePackagesWhole && older.result.faults.isEmpty
      faults += older.result.faults.map { FieldFault(tr("older package: \($0.field)"), $0.reason) }
      try HistoryComparison(newer: verifier, older: older).add(to: &self)
    }
    if let stampCheck { checkStamps(by: stampCheck) }
    if let view, faults.isEmpty { try VerifiedView(of: verifier, to: view).write(self) }
  }

  /// A package with a fault gets no time.
  package mutating func checkStamps(by check: StampCheck) {
    for stamp in faults.isEmpty ? coveringStamps : [] {
      do {
        let time = try check(stamp)
        existedBy = min(time, existedBy ?? time)
      } catch {
        stampDoubts.append(FieldFault(BagName.stamp(stamp.number), SatchelError(error).message))
      }
    }
  }

  private mutating func pin(to fingerprint: String) {
    isPinned = true
    let typed = fingerprint.filter { !$0.isWhitespace }
    guard let key = depotKey, key.fingerprint != Fingerprint.text(typed: typed) else { return }
    // A thief with the old keys could say the same, so the package's word is not enough.
    let isFormer = depot?.formerKeys.contains { $0.fingerprint == Fingerprint.text(typed: typed) }
    let reason =
      isFormer == true
      ? tr(
        "the package is signed by \(key.fingerprint), and says that this has replaced the key that you named. Ask the depot itself for its present fingerprint"
      )
      : tr("the package is signed by \(key.fingerprint), which is not the depot that you named")
    faults.append(FieldFault(tr("fingerprint"), reason))
  }

  package var json: JSONValue {
    .record([
      "status": status,
      "faults": faults.map(\.asFinding),
      "litter": desktopFiles,
      "depotId": depot?.id, "depotName": depotName, "fingerprint": depotKey?.fingerprint,
      "checkpoint": checkpoint,
      "grewFrom": grewFrom, "reports": reportCount, "operations": operations, "photos": photos,
      "photosMissing": missingPhotoCount, "signedByDepot": signedByDepot, "restored": restore,
      "filesLostSince": filesLostSince, "wholeLedger": hasWholeLedger, "stamps": stampCount,
      "existedBy": existedBy,
      "proves": status == .verified ? EvidenceClaim.proves : nil,
      "doesNotProve": EvidenceClaim.doesNotProve,
    ])
  }
}
