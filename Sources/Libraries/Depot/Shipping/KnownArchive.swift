import SatchelCore
import SatchelFormat

/// An archive that this depot ships to.
struct KnownArchive: Sendable {
  /// What its last receipt said, and how far shipping has got since.
  struct State: Sendable {
    /// The receipt's number, or 0 if none has come.
    var heard = 0
    /// It holds this much of the ledger, with all that this names but for `wanted`.
    var confirmed = 0
    var wanted: [Int] = []
    var isKeptApart = false
    /// Whether it has yet to clear from its disks something that it has erased.
    var owesErasure = false
    /// False for an earlier release, which confirms the erasure of a row of the plan and keeps the row.
    var erasesRows = false
    /// How many entries of lost ledgers it has still to give back.
    var lostEntries = 0
    /// By the depot's clock.
    var lastReceipt: Timestamp?
    /// Where the next stick goes on, if the last one had no room for everything.
    var resumeAt: Int?
  }

  var keys: ArchiveKeys
  var state = State()

  /// The length of the ledger that it holds with nothing lacking, in the history that counts.
  var heldWhole: Int { state.isKeptApart ? 0 : state.wanted.reduce(state.confirmed, min) }

  /// Nil if it has carried out every erasure.
  func erasureWarning(_ db: DepotReadTransaction) throws -> Warning? {
    if try state.owesErasure || db.hasErasures(fromEntry: state.confirmed) {
      return Warning(
        .erasurePending, tr("\(keys.name) has not confirmed that it erased a report."),
        remedy: .advice(tr("Ship to it, and import the stick when it is back.")))
    }
    guard try !state.erasesRows && !db.erasedRows().isEmpty else { return nil }
    return Warning(
      .erasurePending,
      tr("\(keys.name) runs an older Satchel, which keeps erased rows of the plan."),
      remedy: .advice(tr("Have it updated, and ship to it again.")))
  }

  var refillWarning: Warning? {
    guard state.lostEntries > 0 else { return nil }
    return Warning(
      .refillWaiting, tr("\(keys.name) holds work that this depot has lost."),
      remedy: .advice(
        tr(
          "Ship to it, and import the stick with the recovery code when it is back. If nothing comes, a person there must allow it."
        )))
  }

  /// Nil unless it keeps this depot's history apart.
  var forkWarning: Warning? {
    guard state.isKeptApart else { return nil }
    return Warning(
      .ledgerForked,
      tr(
        "\(keys.name) holds another history of this depot, as happens after a restore. It keeps what is new apart, and out of its tables."
      ), remedy: .advice(tr("Tell the head office what happened. A person there can accept it.")))
  }
}

extension KnownArchive.State: JSONConvertible {
  init(json: JSONValue) throws {
    try self.init(
      heard: json.get("heard"), confirmed: json.get("confirmed"), wanted: json.get("wanted"),
      isKeptApart: json.get("keptApart"), owesErasure: json["owesErasure"] == true,
      erasesRows: json["erasesRows"] == true, lostEntries: json.optional("lostEntries") ?? 0,
      lastReceipt: json.optional("lastReceipt"),
      resumeAt: json.optional("resumeAt"))
  }

  var json: JSONValue {
    .record([
      "heard": heard, "confirmed": confirmed, "wanted": wanted, "keptApart": isKeptApart,
      "owesErasure": owesErasure, "erasesRows": erasesRows, "lostEntries": lostEntries,
      "lastReceipt": lastReceipt, "resumeAt": resumeAt,
    ])
  }
}
