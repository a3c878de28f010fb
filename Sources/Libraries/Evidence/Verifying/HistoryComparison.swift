import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Sets a package beside an older one of the same depot: their ledgers, and the reports that both hold.
struct HistoryComparison {
  let newer: Verifier
  let older: Verifier

  func add(to result: inout Verification) throws {
    guard let old = older.result.checkpoint, let new = newer.result.checkpoint else { return }
    func fault(_ reason: String) { result.faults.append(FieldFault(tr("history"), reason)) }

    guard older.result.depot?.id == newer.result.depot?.id else {
      return fault(tr("the two packages are from different depots"))
    }
    if newer.states.contains(old) {
      result.grewFrom = old
    } else if older.states.contains(new) {
      return fault(tr("the older package goes on from this one: they are the wrong way round"))
    } else if let restore = try restore(before: old.length) {
      result.restore = restore
    } else {
      return fault(
        tr(
          "the ledger does not go on from the older package's, and tells of no restore: it was rewritten, or its folder was put back from a copy"
        ))
    }
    let sharedLength = result.restore?.length ?? old.length
    result.faults +=
      try differences(sharedLength: sharedLength) + revocationsLeftOut(sharedLength: sharedLength)
    result.filesLostSince = try newer.absent.count { try older.bag.files.hash(of: $0) != nil }
  }

  /// The first restore since the two ledgers parted, if nothing in either package speaks against it.
  private func restore(before length: Int) throws -> Verification.Restore? {
    let lastInCommon = newer.states.intersection(older.states).map(\.length).max() ?? 0
    let candidates = try newer.restores.filter { restore in
      let name = BagName.entry(restore.position)
      return try restore.position >= lastInCommon
        && older.bag.files.hash(of: name) != newer.bag.files.hash(of: name)
    }
    guard let first = candidates.min(by: { $0.position < $1.position }),
      first.state.length < length,
      newer.states.contains(first.state)
    else { return nil }
    let shared = Set(newer.states.map(\.length).filter { $0 <= first.state.length })
    guard older.states.allSatisfy({ !shared.contains($0.length) || newer.states.contains($0) })
    else { return nil }
    return Verification.Restore(
      time: first.time, length: first.state.length, lostEntries: length - first.state.length)
  }

  /// Up to `sharedLength` both must have the same entries. After a restore, what devices have sent
  /// again has new ones.
  private func differences(sharedLength: Int) throws -> [FieldFault] {
    var faults: [FieldFault] = []
    func fault(on entry: ProvenEntries.Entry, _ reason: String) {
      faults.append(FieldFault(tr("report \(entry.report)"), reason))
    }
    try older.entries.forEachEntry { entry in
      guard try newer.entries.holds(entry.report) else { return }
      if entry.position < sharedLength, try !newer.entries.has(entry) {
        fault(
          on: entry,
          tr("the older package has its ledger entry \(entry.position), which this one leaves out"))
      } else if entry.position >= sharedLength, try !newer.entries.hasRecord(of: entry) {
        fault(
          on: entry,
          tr(
            "what the older package has at its ledger entry \(entry.position) was lost in the restore, and has not come back"
          ))
      }
    }
    try newer.entries.forEachEntry { entry in
      guard entry.position < sharedLength, try older.entries.holds(entry.report),
        try !older.entries.has(entry)
      else { return }
      fault(on: entry, tr("the older package leaves out its ledger entry \(entry.position)"))
    }
    return faults
  }

  /// Of the devices that have signed in both.
  private func revocationsLeftOut(sharedLength: Int) -> [FieldFault] {
    newer.enrolments.keys.filter { older.enrolments[$0] != nil }.sorted().compactMap { device in
      switch (older.revocations[device], newer.revocations[device]) {
      case (let position?, nil):
        FieldFault(
          tr("device \(device)"),
          tr("the older package has its ledger entry \(position), which this one leaves out"))
      case (nil, let position?) where position < sharedLength:
        FieldFault(
          tr("device \(device)"), tr("the older package leaves out its ledger entry \(position)"))
      default: nil
      }
    }
  }
}
