import SatchelCore
import SatchelCrypto

/// What somebody knows of a depot's keys: the one that speaks for it now, and how it came to (K1 to K3).
package struct DepotKeys: Equatable, Sendable {
  /// That of its first key.
  package let id: PartyID
  package let signingKey: PublicKey
  /// Oldest first. There are none until the depot has a recovery sheet.
  package let changes: [KeyChange]
  /// They still stand for what the ledger has of them, and for nothing new.
  package let formerKeys: [PublicKey]

  /// For what is trusted already.
  ///
  /// - Parameter others: Keys that the reader once took for the depot's.
  package init(
    _ key: PublicKey, of depot: PartyID? = nil, changes: [KeyChange] = [],
    after others: [PublicKey] = []
  ) {
    id = depot ?? (changes.first?.signingKey ?? key).partyID
    signingKey = key
    self.changes = changes
    var seen: Set = [key]
    formerKeys = (changes.map(\.signingKey) + others).filter { seen.insert($0).inserted }
  }

  /// For what a file says of its own signer. Nil unless each change leads on from those before it.
  ///
  /// That shows only that the signer once had the depot's keys or its sheet, as a thief may.
  package init?(told key: PublicKey, changes: [KeyChange]) {
    guard changes.count <= Limit.keyChanges.maximum, (changes.last?.signingKey).isNil(or: key)
    else { return nil }
    for (index, change) in changes.enumerated() {
      let earlier = changes[..<index]
      let leadsOn =
        earlier.isEmpty || earlier.contains { $0.signingKey == change.signingKey }
        || earlier.reversed().contains { change.isSigned(by: $0.sheet) }
      guard leadsOn, change.isSignedByItsKey else { return nil }
    }
    self.init(key, changes: changes)
  }

  /// Nil also if the manifest names another depot.
  package init?(toldIn manifest: Manifest) {
    guard let changes = try? manifest.fields.keyChanges(),
      let told = Self(told: manifest.sender, changes: changes), told.id == manifest.depotID
    else { return nil }
    self = told
  }

  package var all: [PublicKey] { [signingKey] + formerKeys }
  package var sheet: SheetKeys? { changes.last?.sheet }

  /// The one among them that a signature says it is by, or else the present one.
  package func key(for signature: Signature) -> PublicKey {
    formerKeys.first(where: signature.names) ?? signingKey
  }

  /// Whether the present key or a former one made this signature.
  package func haveSigned(_ signed: SignedLine, as namespace: Signature.Namespace) -> Bool {
    signed.signature.isValid(for: signed.line, by: key(for: signed.signature), as: namespace)
  }

  package func haveSigned(_ checkpoint: SignedCheckpoint) -> Bool {
    checkpoint.isSigned(by: key(for: checkpoint.signature))
  }

  /// What a reader knows once it has followed all that its sheet signed. Nil unless that leads to
  /// the signer of `told`, whose file must then be refused (K2).
  package func following(_ told: DepotKeys) -> DepotKeys? {
    guard told.id == id else { return nil }
    // With no sheet pinned yet, it takes the newest that its own key has named.
    var taken =
      changes.isEmpty ? told.changes.lastIndex { $0.signingKey == signingKey } : nil
    var newest = taken.map { told.changes[$0] } ?? changes.last
    for (index, change) in told.changes.enumerated() {
      guard let known = newest, change.number > known.number,
        !formerKeys.contains(change.signingKey), change.isSigned(by: known.sheet)
      else { continue }
      newest = change
      taken = index
    }
    let newestKey = newest?.signingKey ?? signingKey
    guard newestKey == told.signingKey else { return nil }
    guard let taken else { return self }
    return Self(told.signingKey, changes: Array(told.changes[...taken]), after: all)
  }
}

extension DepotKeys: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      json.get("signingKey"), of: json.get("depotId"), changes: json.keyChanges(),
      after: json.get("formerKeys"))
  }

  package var json: JSONValue {
    .record([
      "depotId": id, "signingKey": signingKey, "keyChanges": changes, "formerKeys": formerKeys,
    ])
  }
}

extension JSONValue {
  /// As every file of a depot has them, and every bundle returns them.
  package init(keyChanges: [KeyChange]) {
    self = .sparse(["keyChanges": keyChanges.isEmpty ? nil : keyChanges])
  }

  package func keyChanges() throws -> [KeyChange] {
    let list: [JSONValue] = try optional("keyChanges") ?? []
    try Limit.keyChanges.check(list.count)
    return try list.map(KeyChange.init(json:))
  }
}
