import SatchelCore

/// Seals a secret with a passphrase through Argon2id, as one line of JSON.
package struct PassphraseSeal: Sendable {
  package enum Failure: Error { case unreadable, wrongPassphrase }

  private let passphrase: Bytes
  private let cost: SecretBox.Cost

  /// - Parameter cost: For sealing. Opening uses the cost that the line records.
  package init(_ passphrase: String, cost: SecretBox.Cost = .moderate) throws {
    guard !passphrase.isEmpty else {
      throw SatchelError.invalid(
        tr("The passphrase is empty."), hint: tr("Give a few words that are hard to guess."))
    }
    self.passphrase = Bytes(passphrase)
    self.cost = cost
  }

  package func seal(_ secret: Bytes, random: RandomSource) throws -> Bytes {
    let salt = random(SecretBox.saltSize)
    let sealed = try SecretBox(passphrase: passphrase, salt: salt, cost: cost).seal(
      secret, random: random)
    return JSONValue.record([
      "v": 1, "kdf": "argon2id", "passes": cost.passes, "memoryBytes": cost.memoryBytes,
      "salt": Base64.encode(salt), "sealed": Base64.encode(sealed),
    ]).line
  }

  /// - Parameter name: What an error calls the line's file.
  package func open(_ line: Bytes, named name: String) throws -> Bytes {
    let record = try? JSONValue(parsing: line)
    try record?.refuseIfNewer(name)
    guard let record,
      let cost = try? SecretBox.Cost(
        passes: record.get("passes"), memoryBytes: record.get("memoryBytes")),
      let salt = record["salt"]?.string.flatMap({ Base64.decode(Bytes($0)) }),
      let sealed = record["sealed"]?.string.flatMap({ Base64.decode(Bytes($0)) })
    else { throw Failure.unreadable }
    guard let secret = try SecretBox(passphrase: passphrase, salt: salt, cost: cost).open(sealed)
    else {
      throw Failure.wrongPassphrase
    }
    return secret
  }
}
