import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// A phone that may fetch this device's forms, and send it submissions.
package struct Phone: Sendable, JSONRepresentable {
  let tokenHash: Digest
  /// Its person's name, which goes on their reports.
  package let name: String
  /// Where it was told to look for this device.
  package let address: String
  package let added: Timestamp
  package var isRevoked = false
  /// When it last sent a submission.
  package var lastHeard: Timestamp?

  package var json: JSONValue {
    .record([
      "name": name, "address": address, "added": added, "revoked": isRevoked,
      "lastHeard": lastHeard,
    ])
  }
}

/// Gives phones their tokens, and takes them away (P1).
package struct Phones {
  let store: DeviceStore
  let environment: Environment

  /// Only the token's hash is stored, so it cannot be shown again.
  package func add(_ typed: String, at address: String) throws -> (phone: Phone, token: String) {
    let name = try Name.checked(typed, of: tr("A phone"))
    return try store.write { db in
      guard try inUse(named: name, db) == nil else {
        throw SatchelError(
          .alreadyExists, tr("There is already a phone for \(name)."),
          hint: tr("Revoke that one first to get a new code, or give another name."))
      }
      let token = Hex.encode(environment.random(16))
      let phone = Phone(
        tokenHash: Digest(of: Bytes(token)), name: name, address: address, added: environment.now())
      try db.save(phone)
      return (phone, token)
    }
  }

  /// What it has sent stays.
  package func revoke(_ typed: String) throws -> Phone {
    try store.write { db in
      guard var phone = try inUse(named: typed, db) else {
        let names = try db.phones().filter { !$0.isRevoked }.map(\.name)
        throw SatchelError(
          .notFound, tr("There is no phone for \(typed).\(typed.suggestion(among: names))"),
          hint: names.isEmpty
            ? tr("No phone is set up.") : tr("The phones are: \(names.joined(separator: ", "))."))
      }
      phone.isRevoked = true
      try db.save(phone)
      return phone
    }
  }

  package func all() throws -> [Phone] { try store.read { try $0.phones() } }

  /// Whether one has been added, or anything has come from one by cable.
  package func haveBeenUsed() throws -> Bool { try store.read { try $0.knowsPhones() } }

  /// Nil unless the token is known and not revoked.
  package func phone(withToken token: String) throws -> Phone? {
    try store.read { try $0.phone(withToken: Digest(of: Bytes(token))) }.flatMap {
      $0.isRevoked ? nil : $0
    }
  }

  /// Where phones were last served, for the codes that set them up.
  package func address() throws -> String? { try store.read { try $0.phonesAddress() } }

  /// Notes where phones are now served, and tells of those that will look somewhere else.
  package func noteServing(at address: String) throws -> [Warning] {
    if try self.address() != address { try store.write { try $0.save(phonesAddress: address) } }
    return try warnings(onServingAt: address)
  }

  package func warnings(onServingAt address: String) throws -> [Warning] {
    let astray = try all().filter { !$0.isRevoked && $0.address != address }
    guard let first = astray.first else { return [] }
    let names = astray.map(\.name).joined(separator: ", ").abridged(to: 300)
    return [
      Warning(
        .phoneAddressChanged,
        tr(
          "Phones are served at \(address), and these were set up for another address, such as \(first.address): \(names)."
        ),
        remedy: .advice(
          tr(
            "If one cannot send, correct the address in its server settings, or give it a new code."
          )))
    ]
  }

  private func inUse(named name: String, _ db: DeviceReadTransaction) throws -> Phone? {
    try db.phones().first { !$0.isRevoked && $0.name.matchKey == name.matchKey }
  }
}
