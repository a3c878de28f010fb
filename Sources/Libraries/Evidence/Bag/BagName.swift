import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Where things lie in a package. All names are lower-case ASCII, so they survive any file system.
enum BagName {
  static let declaration = "bagit.txt"
  static let info = "bag-info.txt"
  static let manifest = "manifest-sha256.txt"
  static let tagManifest = "tagmanifest-sha256.txt"
  static let signers = "allowed_signers"
  static let index = "index.html"
  static let recipe = "verify.txt"
  static let package = "data/package.json"
  static let checkpoint = "data/checkpoint.txt"
  static let growth = "data/growth.jsonl"
  static let reports = "data/reports/"
  static let ledger = "data/ledger/"
  static let photos = "data/photos/"
  static let forms = "data/forms/"
  static let assignments = "data/assignments/"
  static let stamps = "data/stamps/"
  static let pages = "data/pages/"
  /// Not under `ledger`, where every verdict comes with its operation.
  static let wholeLedger = "data/whole-ledger.jsonl"

  /// The newest `v` of a package's own record. It is written only once the depot's keys have changed,
  /// since an earlier verifier would call such a package forged.
  static let format = 2
  static let declarationText = Bytes("BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")

  static func signature(of name: String) -> String { name + ".sig" }
  static func report(_ id: ReportID) -> String { "\(reports)\(id)/report.json" }
  static func operation(_ id: OperationID, of report: ReportID) -> String {
    "\(reports)\(report)/operations/\(id).json"
  }
  static func decision(on id: OperationID, of report: ReportID) -> String {
    "\(reports)\(report)/decisions/\(id).json"
  }
  static func review(at entry: Int, of report: ReportID) -> String {
    "\(reports)\(report)/reviews/\(entry).json"
  }
  static func upload(_ photo: Digest, to report: ReportID) -> String {
    "\(reports)\(report)/uploads/\(photo).json"
  }
  static func photo(_ photo: Photo) -> String {
    "\(photos)\(photo.sha256).\(MediaType.named(photo.mediaType).fileExtension)"
  }
  static func form(_ hash: Digest) -> String { "\(forms)\(hash).json" }
  static func xform(_ hash: Digest) -> String { "\(forms)\(hash).xml" }
  static func assignment(_ hash: Digest) -> String { "\(assignments)\(hash).json" }
  static func stampedText(_ number: Int) -> String { "\(stamps)\(number).txt" }
  static func stamp(_ number: Int) -> String { "\(stamps)\(number).tsr" }
  static func page(_ stem: some CustomStringConvertible) -> String { "\(pages)\(stem).html" }
  static func entry(_ position: Int) -> String { "\(ledger)\(position).json" }
  static func proof(_ position: Int) -> String { "\(ledger)\(position).proof" }

  /// The text of `allowed_signers`.
  static func signersText(depot: DepotKeys, devices: some Sequence<PublicKey>) -> Bytes {
    let records = "satchel-operation,satchel-upload"
    let present =
      "depot namespaces=\"satchel-evidence,satchel-checkpoint,\(records)\" \(depot.signingKey)\n"
    let former = depot.formerKeys.map { "depot namespaces=\"\(records)\" \($0)\n" }
    let enrolled = devices.filter { !depot.all.contains($0) }.map {
      "device-\($0.partyID) namespaces=\"satchel-operation\" \($0)\n"
    }
    return Bytes(([present] + former + enrolled.sorted()).joined())
  }
}
