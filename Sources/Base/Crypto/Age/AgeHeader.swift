internal import CSodium
import SatchelCore

/// The text at the start of an age file, which wraps the file key for each recipient.
struct AgeHeader {
  static let firstLine = Bytes("age-encryption.org/v1\n")

  private struct Stanza {
    let arguments: [Bytes]
    let body: Bytes
  }

  private var stanzas: [Stanza] = []
  private var authenticated = Bytes()
  private var mac = Bytes()
  /// The header's length in the file.
  private(set) var size = 0

  init(parsing start: Bytes) throws {
    guard start.starts(with: Self.firstLine) else { throw AgeFailure.malformedHeader }
    size = Self.firstLine.count
    var line = try nextLine(of: start)
    while line.starts(with: "-> ".utf8) {
      let arguments = line.dropFirst(3).split(separator: 32, omittingEmptySubsequences: false).map(
        Bytes.init)
      guard arguments.allSatisfy({ !$0.isEmpty && $0.allSatisfy { $0 > 32 && $0 < 127 } }) else {
        throw AgeFailure.malformedHeader
      }
      var body = Bytes()
      repeat {
        line = try nextLine(of: start)
        guard line.count <= 64 else { throw AgeFailure.malformedHeader }
        body += try Self.decode(line)
      } while line.count == 64
      stanzas.append(Stanza(arguments: arguments, body: body))
      line = try nextLine(of: start)
    }
    guard !stanzas.isEmpty, line.starts(with: "--- ".utf8) else { throw AgeFailure.malformedHeader }
    mac = try Self.decode(Bytes(line.dropFirst(4)), count: 32)
    authenticated = Bytes(start[..<(size - line.count + 2)])
  }

  /// The value of the note with this name.
  func note(named name: String) -> String? {
    stanzas.first { $0.arguments.count == 2 && $0.arguments[0] == Bytes(name) }?.arguments[1].text
  }

  static func text(wrapping fileKey: Bytes, for lock: AgeLock, note: AgeNote?, random: RandomSource)
    throws -> Bytes
  {
    func stanza(_ arguments: String, wrapKey: Bytes) -> String {
      var body = Bytes(repeating: 0, count: 32)
      crypto_aead_chacha20poly1305_ietf_encrypt(
        &body, nil, fileKey, 16, nil, 0, nil, zeroNonce, wrapKey)
      return "-> \(arguments)\n\(Base64.encode(body, padded: false))\n"
    }
    var stanzas = ""
    switch lock {
    case .recipients(let recipients):
      for recipient in recipients {
        let ephemeral = AgeIdentity(random: random)
        let share = ephemeral.recipient.raw
        let shared = ephemeral.sharedSecret(with: recipient.raw)
        stanzas += try stanza(
          "X25519 \(Base64.encode(share, padded: false))",
          wrapKey: wrapKey(shared: shared, share: share, recipient))
      }
    case .passphrase(let passphrase, let workFactor):
      let salt = random(16)
      stanzas = try stanza(
        "scrypt \(Base64.encode(salt, padded: false)) \(workFactor)",
        wrapKey: wrapKey(passphrase: passphrase, salt: salt, workFactor: workFactor))
    }
    let text = firstLine + Bytes(stanzas + (note?.stanza ?? "") + "---")
    return text + Bytes(" \(Base64.encode(mac(of: text, fileKey: fileKey), padded: false))\n")
  }

  func fileKey(using keys: [AgeKey]) throws -> Bytes {
    guard stanzas.count == 1 || !stanzas.contains(where: { $0.arguments[0] == Bytes("scrypt") })
    else {
      throw AgeFailure.malformedHeader
    }
    for stanza in stanzas {
      for wrapKey in try keys.flatMap({ try Self.wrapKeys(for: stanza, $0) }) {
        var fileKey = Bytes(repeating: 0, count: 16)
        let status = crypto_aead_chacha20poly1305_ietf_decrypt(
          &fileKey, nil, nil, stanza.body, 32, nil, 0, Self.zeroNonce, wrapKey)
        guard status == 0 else { continue }
        guard Sodium.equal(mac, Self.mac(of: authenticated, fileKey: fileKey)) else {
          throw AgeFailure.headerAltered
        }
        return fileKey
      }
    }
    throw AgeFailure.noMatchingKey
  }

  private static let zeroNonce = Bytes(repeating: 0, count: 12)

  private mutating func nextLine(of text: Bytes) throws -> Bytes {
    guard let end = text[size...].firstIndex(of: 10) else {
      // Damage can wipe out the line ends too, but it does not leave printable text.
      if text[size...].allSatisfy({ $0 >= 32 && $0 < 127 }) {
        try Limit.ageHeaderBytes.check(text.count)
      }
      throw AgeFailure.malformedHeader
    }
    defer { size = end + 1 }
    return Bytes(text[size..<end])
  }

  private static func decode(_ text: Bytes, count: Int? = nil) throws -> Bytes {
    guard let bytes = Base64.decode(text, padded: false), count.isNil(or: bytes.count) else {
      throw AgeFailure.malformedHeader
    }
    return bytes
  }

  private static func mac(of text: Bytes, fileKey: Bytes) -> Bytes {
    Sodium.hmac(key: Sodium.derive(from: fileKey, salt: [], info: "header"), text)
  }

  /// None if the stanza is of another type than the key.
  private static func wrapKeys(for stanza: Stanza, _ key: AgeKey) throws -> [Bytes] {
    let arguments = stanza.arguments
    switch (arguments[0].text, key) {
    case ("X25519", .identities(let identities)):
      guard arguments.count == 2, stanza.body.count == 32 else { throw AgeFailure.malformedHeader }
      let share = try decode(arguments[1], count: 32)
      return try identities.map {
        try wrapKey(shared: $0.sharedSecret(with: share), share: share, $0.recipient)
      }
    case ("scrypt", .passphrase(let passphrase)):
      guard arguments.count == 3, stanza.body.count == 32, arguments[2].first != 48,
        let workFactor = Int(digits: arguments[2])
      else { throw AgeFailure.malformedHeader }
      let salt = try decode(arguments[1], count: 16)
      return [try wrapKey(passphrase: passphrase, salt: salt, workFactor: workFactor)]
    default: return []
    }
  }

  private static func wrapKey(shared: Bytes?, share: Bytes, _ recipient: AgeRecipient) throws
    -> Bytes
  {
    guard let shared else { throw AgeFailure.malformedHeader }
    return Sodium.derive(
      from: shared, salt: share + recipient.raw, info: "age-encryption.org/v1/X25519")
  }

  private static func wrapKey(passphrase: String, salt: Bytes, workFactor: Int) throws -> Bytes {
    try Limit.scryptWorkFactor.check(workFactor)
    Sodium.start()
    let salt = Bytes("age-encryption.org/v1/scrypt") + salt
    var key = Bytes(repeating: 0, count: 32)
    let status = crypto_pwhash_scryptsalsa208sha256_ll(
      Bytes(passphrase) + [0], passphrase.utf8.count, salt, salt.count, 1 << workFactor, 8, 1, &key,
      32)
    guard status == 0 else { throw Sodium.outOfMemory }
    return key
  }
}
