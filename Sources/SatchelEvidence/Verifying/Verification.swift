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
    /// Whole, but anyone can make a package that is whole with keys of their own.
    case intact
    /// It is not to be relied on.
    case failed
  }

  /// Each thing that is wrong with it.
  public internal(set) var faults: [FieldFault] = []
  package internal(set) var litter: [String] = []
  /// What its depot calls itself.
  public internal(set) var depotName: String?
  package internal(set) var depotKey: PublicKey?
  package internal(set) var checkpoint: Checkpoint?
  /// How many reports the package holds.
  public internal(set) var reportCount = 0
  package internal(set) var operations = 0
  package internal(set) var photos = 0
  package internal(set) var missingPhotoCount = 0
  /// Operations and uploads for which there is only the depot's word.
  package internal(set) var signedByDepot = 0
  /// The older package's checkpoint, from which the ledger is shown to have only grown.
  package private(set) var grewFrom: Checkpoint?
  /// Whether it and any older package are whole, so that a fault can only be a mismatch.
  package private(set) var arePackagesWhole = true
  private var isPinned = false
  /// The states that this ledger passed through when earlier packages were made.
  var earlierStates = Set<Checkpoint>()

  /// Whether it can be relied on.
  public var status: Status { !faults.isEmpty ? .failed : isPinned ? .verified : .intact }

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
  package init(
    of path: Path, depotFingerprint: String?, against olderPath: Path? = nil,
    environment: Environment = Environment()
  ) throws {
    func check(_ path: Path) throws -> Verification {
      try locatingErrors(in: "\(path)") { try Verifier(BagContents(path, environment)).run() }
    }
    self = try check(path)
    arePackagesWhole = faults.isEmpty
    if let typed = depotFingerprint?.filter({ !$0.isWhitespace }) {
      isPinned = true
      if let key = depotKey, ![typed, "SHA256:" + typed].contains(key.fingerprint) {
        faults.append(
          FieldFault(
            tr("fingerprint"),
            tr("the package is signed by \(key.fingerprint), which is not the depot that you named")
          ))
      }
    }
    guard let older = try olderPath.map(check) else { return }
    arePackagesWhole = arePackagesWhole && older.faults.isEmpty
    faults += older.faults.map { FieldFault(tr("older package: \($0.field)"), $0.reason) }
    guard let (old, new) = older.checkpoint.flatMap({ old in checkpoint.map { (old, $0) } }) else {
      return
    }
    if older.depotKey != depotKey {
      faults.append(FieldFault(tr("history"), tr("the two packages are from different depots")))
    } else if old.length > new.length {
      faults.append(
        FieldFault(
          tr("history"),
          tr(
            "the older package has the longer ledger: either they are the wrong way round, or the depot's history shrank"
          )
        ))
    } else if !earlierStates.contains(old) {
      faults.append(
        FieldFault(
          tr("history"),
          tr(
            "the ledger does not go on from the older package's: it was rewritten, or restored from an older copy"
          )
        ))
    } else {
      grewFrom = old
    }
  }

  package var json: JSONValue {
    .record([
      "status": status,
      "faults": faults.map(\.asFinding),
      "litter": litter,
      "depotId": depotKey?.partyID, "depotName": depotName, "fingerprint": depotKey?.fingerprint,
      "checkpoint": checkpoint,
      "grewFrom": grewFrom, "reports": reportCount, "operations": operations, "photos": photos,
      "photosMissing": missingPhotoCount, "signedByDepot": signedByDepot,
      "proves": status == .verified ? EvidenceClaim.proves : nil,
      "doesNotProve": EvidenceClaim.doesNotProve,
    ])
  }
}
