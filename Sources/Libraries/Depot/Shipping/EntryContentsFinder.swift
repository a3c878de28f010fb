import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// Looks up what ledger entries name. What is erased is left out, and so is what is damaged, which
/// the archive then goes on asking for.
struct EntryContentsFinder {
  let db: DepotReadTransaction
  let photos: any PhotoStorage

  func contents(at position: Int, withEntry: Bool, warnings: inout [Warning]) throws
    -> EntryContents
  {
    guard let line = try? LedgerLine(db.ledgerLine(at: position), at: position) else {
      throw SatchelError.storeDamaged(tr("ledger entry \(position) cannot be read."))
    }
    var contents = EntryContents(position: position, entry: withEntry ? line.bytes : nil)
    for record in line.records {
      _ = try warnings.skippingDamage { try add(record, of: line, to: &contents) }
      guard record.kind == .form else { continue }
      for file in try db.readableForms()[record.hash]?.source?.files ?? [] {
        _ = try warnings.skippingDamage { try addFormFile(file.sha256, to: &contents) }
      }
    }
    return contents
  }

  private func add(_ record: NamedRecord, of line: LedgerLine, to contents: inout EntryContents)
    throws
  {
    guard let section = record.kind.section else { return try addPhoto(record.hash, to: &contents) }
    guard let (bytes, signature) = try content(of: record, line) else { return }
    contents.records.append((record.hash, PageLine(bytes, signature: signature, in: section)))
  }

  private func addFormFile(_ hash: Digest, to contents: inout EntryContents) throws {
    let content = try db.formFile(hash)
    contents.files.append(
      EntryContents.File(hash: hash, size: content.count, isPhoto: false) { MemorySource(content) })
  }

  private func content(of record: NamedRecord, _ line: LedgerLine) throws -> (Bytes, Signature?)? {
    func parts(_ signed: SignedLine?) -> (Bytes, Signature?)? {
      signed.map { ($0.line, $0.signature) }
    }
    func unsigned(_ bytes: Bytes?) -> (Bytes, Signature?)? { bytes.map { ($0, nil) } }
    switch (record.kind, line.entry) {
    case (.operation, .ruling(let ruling)):
      return parts(try db.signedLine(of: ruling.operationID, hash: record.hash))
    case (.decision, .ruling(let ruling)):
      return unsigned(try db.operation(ruling.operationID)?.decisionLine())
    case (.review, _): return unsigned(try db.review(at: line.position)?.checkedLine())
    case (.upload, .upload(let report, _, _)):
      return parts(try db.uploads(to: report).first { $0.entry == line.position }?.signed())
    case (.erasure, .erasure(let report, _)): return parts(try db.erasure(of: report)?.signed())
    case (.form, _): return unsigned(try db.readableForms().entry(withHash: record.hash).json.line)
    case (.assignment, _): return unsigned(try db.assignmentLine(hash: record.hash))
    case (.entity, _): return unsigned(try db.entityRecord(at: line.position))
    default: return nil
    }
  }

  private func addPhoto(_ hash: Digest, to contents: inout EntryContents) throws {
    guard try db.holdsForAnyAccount(hash) else { return }
    // One whose file is gone fails as the shipment is written, and is then reported like any other.
    let size = (try? photos.size(of: hash)) ?? 0
    contents.files.append(
      EntryContents.File(hash: hash, size: size, isPhoto: true) { [photos] in try photos.open(hash)
      })
  }
}
