import SatchelCore
import SatchelCrypto
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct SignatureTests {
  private let key = SigningKey(random: Seeded(1).bytes)
  private let message = Bytes("a report\n")

  @Test func ourSignatureIsByteForByteThatOfSSHKeygen() throws {
    let scratch = try Scratch()
    try scratch.file("key", key.file)
    try scratch.file("message", message)
    let sign = "chmod 600 key; ssh-keygen -q -Y sign -f key -n satchel-operation"
    #expect(
      try scratch.shell("\(sign) -O hashalg=sha256 < message")
        == key.sign(message, as: .operation).armoured.text)
    #expect(
      try Signature(armoured: Bytes(scratch.shell("\(sign) < message"))).isValid(
        for: message, by: key.publicKey, as: .operation))
    #expect(
      try scratch.shell("ssh-keygen -y -f key | ssh-keygen -l -f -").contains(
        key.publicKey.fingerprint))
  }

  @Test func aSignatureHoldsOnlyForItsMessageKeyAndPurpose() {
    let signature = key.sign(message, as: .operation)
    #expect(signature.isValid(for: message, by: key.publicKey, as: .operation))
    #expect(!signature.isValid(for: message + [32], by: key.publicKey, as: .operation))
    #expect(
      !signature.isValid(
        for: message, by: SigningKey(random: Seeded(2).bytes).publicKey, as: .operation))
    #expect(!signature.isValid(for: message, by: key.publicKey, as: .manifest))
    for index in signature.blob.indices {
      var blob = signature.blob
      blob[index] ^= 4
      #expect(!Signature(blob: blob).isValid(for: message, by: key.publicKey, as: .operation))
    }
  }
}
