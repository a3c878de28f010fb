import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// The end of the append-only log, during one transaction.
final class Ledger {
  let time: Timestamp
  private let timeText: JSONValue
  private let store: DepotStore
  private let random: RandomSource
  private var frontier: MerkleFrontier
  private var salts = ArraySlice<UInt8>()

  init(_ store: DepotStore, _ environment: Environment) throws {
    let length = try store.ledgerLength()
    guard let frontier = MerkleFrontier(length: length, roots: try store.tree.cover(0..<length))
    else {
      throw SatchelError.storeDamaged("the ledger's tree cannot be read.")
    }
    self.store = store
    self.frontier = frontier
    random = environment.random
    time = environment.now()
    timeText = time.json
  }

  /// The position that the next entry will have.
  var length: Int { frontier.length }
  var checkpoint: Checkpoint { Checkpoint(length: length, root: frontier.root) }

  /// Adds an entry, and returns its position. `fields` hold IDs and hashes, never content.
  @discardableResult
  func append(_ kind: LedgerEntryKind, _ fields: JSONValue.Fields) throws -> Int {
    let opening: [JSONObject.Member] = [
      ("v", 1.json), ("kind", kind.json), ("salt", .string(salt())), ("time", timeText),
    ]
    let line = JSONValue.object(
      JSONObject(unique: opening + (JSONValue.sparse(fields).object?.members ?? []))
    ).line
    let position = length
    try store.insertLedgerLine(line, at: position)
    try frontier.append(MerkleTree.leaf(line)) { try store.insertNode($2, level: $0, index: $1) }
    return position
  }

  /// Keeps a hash from being matched against guesses at what it hides.
  func salt() -> String {
    if salts.isEmpty { salts = random(256)[...] }
    defer { salts = salts.dropFirst(16) }
    return salts.prefix(16).withUnsafeBytes(Hex.encode)
  }
}
