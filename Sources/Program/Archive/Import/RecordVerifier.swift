import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Checks one depot's lines as the verifier of an evidence package does. It needs no database, and
/// runs on all cores.
struct RecordVerifier: Sendable {
  private var signers: Signers
  let catalog: FormCatalog

  init(for history: History, depot: DepotKeys, _ db: ArchiveReadTransaction) throws {
    signers = Signers(depot: depot)
    catalog = try db.catalog(of: history)
    for line in try db.entries(of: history, kind: "enrolment") {
      if case .enrolment(let device, let account, let key) = line.entry {
        signers.enrol(device, for: account, key: key)
      }
    }
  }

  /// Nil unless it is a form that this release can read.
  static func form(_ signed: SignedLine, named: NamedRecord) -> CheckedRecord? {
    (try? PublishedForm(json: JSONValue(parsing: signed.line))).map {
      CheckedRecord(named: named, signed: signed, content: .form($0))
    }
  }

  /// - Parameter signed: It has the hash that `named` gives.
  /// - Returns: Nil if it cannot be read, or is not signed by the party that it must be.
  func check(_ signed: SignedLine, named: NamedRecord) -> CheckedRecord? {
    switch named.kind {
    case .operation: return operation(signed, named: named)
    case .decision, .review, .upload, .erasure: return note(signed, named: named)
    case .form: return Self.form(signed, named: named)
    case .assignment:
      guard let assignment = try? Assignment(json: JSONValue(parsing: signed.line)),
        Name.lengths.contains(assignment.id.unicodeScalars.count)
      else { return nil }
      return CheckedRecord(named: named, signed: signed, content: .assignment(assignment))
    case .entity:
      guard let event = try? EntityEvent(json: JSONValue(parsing: signed.line)) else { return nil }
      return CheckedRecord(named: named, signed: signed, content: .entity(event.change.id))
    case .file: return nil
    }
  }

  private func operation(_ signed: SignedLine, named: NamedRecord) -> CheckedRecord? {
    guard let operation = try? ReportOperation(line: signed.line),
      operation.reportID == named.report,
      let signer = signers.signer(of: operation, checking: signed, hash: named.hash)
    else { return nil }
    return CheckedRecord(
      named: named, signed: signed,
      content: .operation(OperationSummary(operation, account: signer.account, catalog)),
      photos: operation.photos.map(\.sha256))
  }

  private func note(_ signed: SignedLine, named: NamedRecord) -> CheckedRecord? {
    guard let report = named.report, let json = try? JSONValue(parsing: signed.line) else {
      return nil
    }
    var record = CheckedRecord(named: named, signed: signed, content: .note(report, json))
    switch named.kind {
    case .erasure:
      guard ErasureNotice(signed, from: signers.depot)?.reportID == report else { return nil }
    case .upload:
      guard let upload = try? UploadRecord(json: json), upload.reportID == report,
        signers.depot.haveSigned(signed, as: .upload)
      else { return nil }
      record.photos = [upload.photo.sha256]
    default: break
    }
    return record
  }
}
