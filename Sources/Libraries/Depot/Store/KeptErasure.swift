import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// An erasure, as the depot keeps it.
struct KeptErasure: Sendable {
  let reportID: ReportID
  let account: String
  /// The positions in the ledger of the report's first entry, and of the erasure.
  let arrived: Int
  let entry: Int
  let line: StoredLine
  let signature: Signature

  func signed() throws -> SignedLine {
    SignedLine(
      line: try line.checked(as: tr("the erasure of the report \(reportID)")), signature: signature)
  }

  func notice() throws -> ErasureNotice {
    try ErasureNotice(json: JSONValue(parsing: signed().line))
  }
}
