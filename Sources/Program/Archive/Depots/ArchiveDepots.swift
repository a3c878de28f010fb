import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Lets a person say which depots the archive takes shipments from, and which history of each counts.
package struct ArchiveDepots {
  package struct Acceptance {
    package let depot: TrustedDepot
    /// The reports that left the tables, since only the former history has them.
    package let reportsLeftOut: Int
    package let warnings: [Warning]
  }

  let store: ArchiveStore
  let files: ArchiveFiles
  let environment: Environment

  /// Trusting a depot again gives it the new name, undoes a revocation, and pins its sheet anew (K6).
  package func trust(_ typed: String, name typedName: String) throws -> TrustedDepot {
    let name = try Name.checked(typedName, of: "A depot")
    guard let hash = Fingerprint.hash(typed: typed) else {
      throw SatchelError.invalid(
        "\(typed.abridged(to: 80)) is not a whole fingerprint.",
        hint: "It is SHA256: and 43 more characters, as the depot's sheet of keys has it.")
    }
    let fingerprint = Fingerprint.text(of: hash)
    let id =
      try store.read { try $0.depots() }.first { $0.isKnown(by: fingerprint) }?.id
      ?? PartyID(derivedFrom: hash)
    return try store.database.holding(depot: id) {
      try store.write { db in
        if let other = try db.depots().first(where: { $0.name.folded == name.folded && $0.id != id }
        ) {
          // A fingerprint that was mistyped must not keep its name for ever.
          guard other.keys == nil, !other.isTrusted else { throw Self.nameTaken(by: other) }
          try db.remove(other)
        }
        let known = try db.depot(id)
        if let known { try Self.check(fingerprint, for: known) }
        var depot = known ?? TrustedDepot(id: id, name: name, fingerprint: fingerprint)
        depot.name = name
        depot.fingerprint = fingerprint
        depot.isTrusted = true
        depot.isVouchedAnew = true
        depot.number = try db.save(depot)
        if known == nil { try db.insert(History(depot: depot.number, state: .current)) }
        return depot
      }
    }
  }

  /// What it has shipped stays.
  package func revoke(_ typed: String) throws -> TrustedDepot {
    try store.holding(depot(matching: typed).id) { known in
      var depot = known
      depot.isTrusted = false
      _ = try store.write { try $0.save(depot) }
      return depot
    }
  }

  /// Makes one of a depot's histories the one that counts, and sets the others aside (H7).
  ///
  /// - Parameters:
  ///   - number: From 1, in the order in which they came.
  ///   - mayDrop: Whether reports may leave the tables.
  package func accept(
    history number: Int, of typed: String, by person: String, reason: String?, mayDrop: Bool = false
  )
    throws
    -> Acceptance
  {
    let decision = try Decision(
      outcome: .accepted, by: Name.checked(person, of: "Whoever accepts"),
      reason: Reason.required(reason, for: "Accepting a history"), time: environment.now())
    return try store.holding(depot(matching: typed).id) { known in
      var depot = known
      let leftOut = try store.write { db in
        let count = try accept(history: number, of: &depot, decision, db)
        guard count > 0, !mayDrop else { return count }
        throw SatchelError(
          .wrongState,
          "History \(number) lacks \(count.counted("report")) that the tables now have. Nothing was changed.",
          remedy: .refillOrDrop)
      }
      let intake = DepotIntake(of: depot, store: store, files: files, environment)
      return Acceptance(depot: depot, reportsLeftOut: leftOut, warnings: try intake.finish())
    }
  }

  /// Vouches that this history is the depot's own, and no thief's (H10).
  package func allowRefill(ofHistory number: Int, of typed: String) throws -> TrustedDepot {
    try store.holding(depot(matching: typed).id) { depot in
      try store.write { db in
        var history = try db.history(number, of: depot)
        history.allowsRefill = true
        try db.update(history)
      }
      return depot
    }
  }

  /// By its name, its fingerprint or its ID.
  func depot(matching typed: String) throws -> TrustedDepot {
    let depots = try store.read { try $0.depots() }
    let id =
      Fingerprint.hash(typed: typed).map(PartyID.init(derivedFrom:)) ?? PartyID(typed.lowercased())
    let fingerprint = Fingerprint.text(typed: typed) ?? ""
    guard
      let depot = depots.first(where: {
        $0.id == id || $0.isKnown(by: fingerprint) || $0.name.folded == typed.folded
      })
        ?? depots.first(where: { $0.name.matchKey == typed.matchKey })
    else {
      throw SatchelError(
        .notFound, "There is no depot \(typed).\(typed.suggestion(among: depots.map(\.name)))",
        remedy: .seeList(.depots))
    }
    return depot
  }

  private func accept(
    history number: Int, of depot: inout TrustedDepot, _ decision: Decision,
    _ db: ArchiveWriteTransaction
  ) throws -> Int {
    let former = try db.currentHistory(of: depot)
    var chosen = try db.history(number, of: depot)
    for var other in try db.histories(of: depot) where other.number != chosen.number {
      other.state = .setAside
      other.isDismissed = other.isDismissed || other.number > chosen.number
      try db.update(other)
    }
    chosen.state = .current
    chosen.isDismissed = false
    chosen.acceptances.append(decision)
    try db.update(chosen)
    depot.stray = nil
    if chosen.number != former.number {
      depot.ledgerLength = chosen.length
      let eraser = ArchiveEraser(db: db, history: chosen)
      if try eraser.carryOut(db.entries(of: chosen, kind: "erasure")) > 0 { depot.owesScrub = true }
      try AnswerMigrator(db: db, history: chosen, catalog: db.catalog(of: chosen)).followAll()
    }
    try db.save(depot)
    return try db.reportCount(of: former, lackedBy: chosen)
  }

  private static func check(_ fingerprint: String, for known: TrustedDepot) throws {
    guard !known.hasReplaced(fingerprint) else {
      throw SatchelError(
        .keysReplaced,
        "\(known.name) has replaced that key, which may be a thief's now. Nothing was changed.",
        hint: "Ask it for its present fingerprint.")
    }
    // An ID is only the first half of a fingerprint. A slip in the second can be put right.
    guard known.keys == nil || known.isKnown(by: fingerprint) else {
      throw SatchelError.invalid(
        "It is nearly the fingerprint of \(known.name), but not quite. Nothing was changed.",
        hint: "Compare it with the depot's sheet of keys.")
    }
  }

  private static func nameTaken(by other: TrustedDepot) -> SatchelError {
    let otherwise =
      other.keys == nil
      ? "If that fingerprint was mistyped, revoke it first."
      : "If it is the same depot with new keys, import its shipment first."
    return SatchelError(
      .alreadyExists,
      "The depot \(other.fingerprint) has the name \(other.name). Nothing was changed.",
      hint: "Give this one another name, since tables tell depots apart by it. \(otherwise)")
  }
}

extension ArchiveReadTransaction {
  /// - Parameter number: From 1, as people name it.
  func history(_ number: Int, of depot: TrustedDepot) throws -> History {
    let all = try histories(of: depot)
    guard all.indices.contains(number - 1) else {
      throw SatchelError(
        .notFound, "\(depot.name) has no history \(number).", remedy: .seeList(.depots))
    }
    return all[number - 1]
  }
}
