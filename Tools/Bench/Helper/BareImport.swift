import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// The least that an import of reports could do: verify each signature, store its rows in the
/// depot's own tables with a commit for each bundle, and copy each line out again as a receipt does.
///
/// It parses no JSON, checks no answer, judges nothing, keeps no Merkle tree and encrypts nothing.
/// The depot that it leaves is of no use.
struct BareImport {
  private struct Batch: Sendable {
    let lines: ArraySlice<SignedLine>
    let sender: PublicKey
  }

  private let environment = Environment()
  private let store: Store

  init(into folder: Path) throws {
    store = try Store(opening: folder, as: .depot, environment)
  }

  func run(from stick: Path, receipts: Path) throws {
    let key = try AgeKey.identity(KeyPair(inStore: store.folder, environment.files).identity)
    let bundles = try Medium.find([.bundle], under: [stick], environment) { _ in }.map {
      try ContainerReader(environment.files.open($0.path), key: key)
    }
    // A bundle ends with an empty batch.
    let channel = Channel<[(SignedLine, Digest)]>(capacity: 24, arrivals: Semaphore())
    let verifying = BackgroundWork { try Self.verify(bundles, into: channel) }
    for bundle in bundles {
      try store.database.write { sql in
        while case let batch = channel.receive(), !batch.isEmpty {
          for (signed, hash) in batch {
            try Self.insert(signed, hash, from: bundle.manifest.sender.partyID, sql)
          }
        }
      }
    }
    try verifying.wait()
    try environment.files.write(receipts, flushing: true) { sink in
      try store.database.read { sql in
        var page = Bytes()
        try sql.forEach("SELECT line, signature FROM operations") { row in
          page += try row.get("line") as Bytes
          page += try row.get("signature") as Bytes
          guard page.count > 1 << 20 else { return }
          try page.withUnsafeBytes(sink)
          page.removeAll(keepingCapacity: true)
        }
        try page.withUnsafeBytes(sink)
      }
    }
  }

  private static func verify(
    _ bundles: [ContainerReader], into channel: Channel<[(SignedLine, Digest)]>
  ) throws {
    let batches = bundles.lazy.flatMap { bundle in
      (bundle.pages(of: .operations).map(Optional.some) + [nil]).lazy.flatMap { page in
        let lines = page.flatMap { try? bundle.signedLines(on: $0) } ?? []
        return stride(from: 0, to: max(1, lines.count), by: 50).map {
          Batch(lines: lines[$0...].prefix(50), sender: bundle.manifest.sender)
        }
      }
    }
    try workInOrder(on: batches) { batch in
      batch.lines.map { signed in
        let hash = Digest(of: signed.line)
        precondition(
          signed.signature.isValid(for: signed.line, hash: hash, by: batch.sender, as: .operation))
        return (signed, hash)
      }
    } consume: {
      try channel.send($0)
    }
  }

  private static func insert(
    _ signed: SignedLine, _ hash: Digest, from device: PartyID, _ sql: SQLWriter
  ) throws {
    // Every line starts with `{"v":1,"operationId":"`. That ID stands in for the report's too.
    guard let id = OperationID(String(decoding: signed.line[22..<58], as: UTF8.self)) else {
      preconditionFailure()
    }
    let ledgerLineBytes = 330
    let entry = try sql.insert("INSERT INTO ledger (line) VALUES (zeroblob(?))", ledgerLineBytes)
    let number = try sql.insert(
      """
      INSERT INTO operations (id, hash, report, account, device, kind, status, revision, open,
        shown_head, entries, received, changed, signature, line)
      VALUES (?1, ?2, ?1, ?3, ?3, 'write', 'ACCEPTED', 1, 0, 0, '[]', 0, ?4, ?5, ?6)
      """, id, hash, device, entry, signed.signature, signed.line)
    try sql.run(
      """
      INSERT INTO reports (id, account, form, head, revision, received, revised, changed)
      VALUES (?1, ?2, 'pump', ?3, 1, ?4, ?4, ?4)
      """, id, device, number, entry)
  }
}
