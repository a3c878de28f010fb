import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct AgeTests {
  @Test(arguments: [0, 1, 63, 65_536]) func bothLibrariesSealAlikeAndRefuseAChangedByte(size: Int) {
    let random = Seeded(size)
    let (key, nonce, plain) = (random.bytes(32), random.bytes(12), random.bytes(size))
    let ciphers: [any ChaChaPoly] = [SodiumCipher(), OpenSSLCipher()]
    let space = Buffer(capacity: size + 16)
    space.count = size + 16
    let sealed = ciphers.map { cipher in
      plain.withUnsafeBytes { cipher.seal($0, key: key, nonce: nonce, into: space.space) }
      return Bytes(space.filled)
    }
    #expect(sealed[0] == sealed[1])
    for cipher in ciphers {
      func opens(_ bytes: Bytes) -> Bool {
        bytes.withUnsafeBytes { cipher.open($0, key: key, nonce: nonce, into: space.space) }
      }
      #expect(opens(sealed[0]))
      #expect(Bytes(space.filled.prefix(size)) == plain)
      for index in [0, size + 15] {
        var changed = sealed[0]
        changed[index] ^= 1
        #expect(!opens(changed))
      }
    }
  }

  @Test(PublicData.isNeeded) func allThePublicVectorsPass() throws {
    let scratch = try Scratch()
    let files = try (PublicData.folder / "age/testdata").files()
    #expect(files.count == 92)
    for file in files {
      let content = try file.bytes
      let split = try #require(content.indices.first { content[$0] == 10 && content[$0 + 1] == 10 })
      let fields = Bytes(content[..<split]).text.split(separator: "\n").map {
        $0.split(separator: ": ", maxSplits: 1).map(String.init)
      }
      func values(_ key: String) -> [String] { fields.filter { $0[0] == key }.map { $0[1] } }
      var body = Bytes(content[(split + 2)...])
      if values("compressed") == ["zlib"] {
        body = try scratch.run(
          [
            "python3", "-c",
            "import sys, zlib; sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read()))",
          ], input: body
        ).bytes
      }
      let keys =
        try values("identity").map { AgeKey.identity(try #require(AgeIdentity(file: Bytes($0)))) }
        + values("passphrase").map(AgeKey.passphrase)
      let hasher = SHA256()
      var outcome = "success"
      do { try AgeReader(MemorySource(body), keys: keys).plaintext().readToEnd(hasher.add) } catch {
        let names: [AgeFailure: String] = [
          .noMatchingKey: "no match", .headerAltered: "HMAC failure",
          .payloadDamaged: "payload failure",
        ]
        outcome = (error as? AgeFailure).flatMap { names[$0] } ?? "header failure"
      }
      #expect([outcome] == values("expect"), "\(file.name)")
      if ["success", "payload failure"].contains(outcome) {
        #expect([hasher.finish().description] == values("payload"), "\(file.name)")
      }
    }
  }

  @Test(arguments: [0, 1, 65_535, 65_536, 65_537, 1 << 20, 3 << 20 + 7])
  func stockAgeOpensOurFilesAndWeOpenItsFiles(size: Int) throws {
    let scratch = try Scratch()
    let random = Seeded(size)
    let identity = AgeIdentity(random: random.bytes)
    let plain = random.bytes(size)
    try scratch.file("key", identity.file)
    let ours = try encrypt(plain, for: .recipient(identity.recipient))
    #expect(ours.count == AgeWriter.fileSize(forPlaintextOf: size))
    let opened = try scratch.run(["age", "-d", "-i", "key"], input: ours)
    #expect(opened.status == 0)
    #expect(Digest(of: opened.bytes) == Digest(of: plain))
    let theirs = try scratch.run(["age", "-r", "\(identity.recipient)"], input: plain).bytes
    #expect(try Digest(of: decrypt(theirs, with: .identity(identity))) == Digest(of: plain))
  }

  @Test func aDamagedChunkFailsOnlyTheReadsThatTouchIt() throws {
    let identity = AgeIdentity(random: Seeded(1).bytes)
    let plain = Seeded(2).bytes(200_000)
    var sealed = try encrypt(plain, for: .recipient(identity.recipient))
    sealed[100_000] ^= 1
    let plaintext = try AgeReader(MemorySource(sealed), keys: [.identity(identity)]).plaintext()
    #expect(throws: AgeFailure.payloadDamaged) { try plaintext.bytes(at: 65_000, count: 1000) }
    #expect(try plaintext.bytes(at: 140_000, count: 100) == Bytes(plain[140_000..<140_100]))
  }

  @Test func keysAreSpeltAsAgeSpellsThem() {
    let recipient = "age1zvkyg2lqzraa2lnjvqej32nkuu0ues2s82hzrye869xeexvn73equnujwj"
    #expect(AgeIdentity { Bytes(repeating: 0x42, count: $0) }.recipient.description == recipient)
    #expect(AgeRecipient(recipient) != nil)
    #expect(AgeRecipient(recipient.dropLast() + "q") == nil)
    #expect(AgeRecipient("A" + recipient.dropFirst()) == nil)
  }
}
