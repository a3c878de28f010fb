import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// The end of the append-only log, during one transaction. A change and its entries commit together.
final class Ledger {
  private static let saltBytes = 16

  let time: Timestamp
  private let timeText: JSONValue
  private let db: DepotWriteTransaction
  private let random: RandomSource
  private var frontier: MerkleFrontier
  private var salts = ArraySlice<UInt8>()

  init(_ db: DepotWriteTransaction, _ environment: Environment) throws {
    self.db = db
    frontier = try db.frontier(at: db.ledgerLength())
    random = environment.random
    time = environment.now()
    timeText = time.json
  }

  /// The position that the next entry will have.
  var length: Int { frontier.length }
  var checkpoint: Checkpoint { frontier.checkpoint }

  /// Adds an entry, and returns its position.
  @discardableResult
  func append(_ entry: LedgerEntry) throws -> Int { try append(entry, previous: nil) }

  /// Adds an entry that names the one before it on its report, so that none can be left out unseen.
  func appendToReport(_ entry: LedgerEntry) throws -> Int {
    try append(
      entry, previous: entry.report.flatMap { try db.replaceLastEntry(of: $0, with: length) })
  }

  private func append(_ entry: LedgerEntry, previous: Int?) throws -> Int {
    let line = entry.line(salt: salt(), time: timeText, previous: previous)
    let position = length
    try db.insertLedgerLine(line, at: position)
    if entry.takesAccessAway { try db.save(lastRevocation: position) }
    try frontier.append(MerkleTree.leaf(line)) { try db.insertNode($2, level: $0, index: $1) }
    return position
  }

  /// The line of a record whose hash goes into an entry.
  func salted(_ record: JSONValue) -> Bytes { record.adding(.record(["salt": salt()])).line }

  /// Keeps a hash from being matched against guesses at what it hides.
  func salt() -> String {
    // Random bytes are fetched for several salts at once, since each fetch is a system call.
    if salts.isEmpty { salts = random(16 * Self.saltBytes)[...] }
    defer { salts = salts.dropFirst(Self.saltBytes) }
    return salts.prefix(Self.saltBytes).withUnsafeBytes(Hex.encode)
  }
}

extension LedgerEntry {
  fileprivate var takesAccessAway: Bool {
    switch self {
    case .revocation, .account(_, _, isRevoked: true), .token(_, _, isRevoked: true): true
    default: false
    }
  }
}
