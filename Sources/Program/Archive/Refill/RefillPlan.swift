import SatchelCore
import SatchelCrypto
import SatchelFormat

/// What a restored depot has lost and the archive holds, and who may be given it (H10).
struct RefillPlan {
  struct Stretch {
    let history: History
    var start: Int
    /// Nil until a person allows it.
    let recipient: AgeRecipient?
  }

  var stretches: [Stretch] = []
  /// Of the depot's present history, as people number them.
  private var ownNumber = 0
  private let depotName: String

  var entryCount: Int { stretches.reduce(0) { $0 + $1.history.length - $1.start } }

  /// - Parameter latest: The shipment that has just come, with the history that it belongs to.
  init(
    for depot: TrustedDepot, after latest: (shipment: Shipment, history: Int)?,
    _ db: ArchiveReadTransaction
  ) throws {
    depotName = depot.name
    let histories = try db.histories(of: depot)
    guard let shipment = latest?.shipment,
      let index = histories.firstIndex(where: { $0.number == latest?.history })
    else { return }
    let own = histories[index]
    ownNumber = index + 1
    // One that came later may be a thief's, and a depot that was never restored has lost nothing.
    for lost in histories
    where lost.number != own.number && !lost.isDismissed
      && (lost.number < own.number || own.allowsRefill)
    {
      let taken = try shipment.header.refilled.filter { try db.ledger(of: lost, has: $0) }.map(
        \.length)
      let start = try taken.reduce(db.sharedLength(of: lost, and: own), max)
      guard lost.signed != nil, try db.hasWork(in: lost, from: start) else { continue }
      let recipient =
        try own.allowsRefill
        ? shipment.keys.sheet?.recipient ?? shipment.header.recipient
        : Self.sheet(of: depot, knownTo: lost, db)?.recipient
      stretches.append(Stretch(history: lost, start: start, recipient: recipient))
    }
  }

  var allowanceWarning: Warning? {
    guard stretches.contains(where: { $0.recipient == nil }) else { return nil }
    return Warning(
      .refillWaiting,
      "The archive holds what \(depotName) has lost, and knows no recovery sheet to encrypt it to. A thief with an old backup could ask in the same way.",
      remedy: .allowRefill(depot: depotName, history: ownNumber))
  }

  /// The pinned sheet, if the lost ledger itself leads to it. Whoever has a backup from before the
  /// first sheet can have any sheet pinned.
  private static func sheet(
    of depot: TrustedDepot, knownTo lost: History, _ db: ArchiveReadTransaction
  ) throws -> SheetKeys? {
    let isKnown = try depot.keys?.changes.contains { change in
      guard change.after.length < lost.length else { return false }
      let line = try db.entries(of: lost, from: change.after.length, limit: 1)[0]
      return try line.kind == "keys"
        && KeyChange(json: JSONValue(parsing: line.bytes)).text == change.text
    }
    return isKnown == true ? depot.keys?.sheet : nil
  }
}
