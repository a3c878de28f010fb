import SatchelCore
import SatchelCrypto
import SatchelFormat

/// An upload's record as the depot signed it, and its position in the ledger.
struct KeptUpload: Sendable {
  let reportID: ReportID
  let line: StoredLine
  let signature: Signature
  let entry: Int

  func signed() throws -> SignedLine {
    let line = try line.checked(
      as: tr("the upload at ledger entry \(entry) to the report \(reportID)"))
    return SignedLine(line: line, signature: signature)
  }

  func record() throws -> UploadRecord { try UploadRecord(json: JSONValue(parsing: signed().line)) }
}
