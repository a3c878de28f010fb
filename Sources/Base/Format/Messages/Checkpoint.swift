import SatchelCore
import SatchelCrypto

/// A length of the depot's ledger with its Merkle root. It is the only cursor.
package struct Checkpoint: Hashable, Sendable {
  package let length: Int
  package let root: Digest

  package init(length: Int, root: Digest) {
    self.length = length
    self.root = root
  }
}

extension Checkpoint: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(length: json.get("length"), root: json.get("root"))
  }
  package var json: JSONValue { .record(["length": length, "root": root]) }
}

/// The depot's signed statement of a checkpoint: its ID, the length and the root, a line each.
package struct SignedCheckpoint: Sendable {
  package let depotID: PartyID
  package let checkpoint: Checkpoint
  package let text: Bytes
  package let signature: Signature

  package init(_ checkpoint: Checkpoint, of depotID: PartyID, signedBy key: SigningKey) {
    self.checkpoint = checkpoint
    self.depotID = depotID
    text = Bytes("\(depotID)\n\(checkpoint.length)\n\(Base64.encode(checkpoint.root.bytes))\n")
    signature = key.sign(text, as: .checkpoint)
  }

  package init(text: Bytes, signature: Signature) throws {
    let lines = text.split(separator: .lineFeed, maxSplits: 4, omittingEmptySubsequences: false)
      .map(
        Bytes.init)
    guard lines.count == 4, lines[3].isEmpty, let depotID = PartyID(lines[0].text),
      let length = Int(digits: lines[1]),
      let root = Base64.decode(lines[2]).flatMap(Digest.init(bytes:))
    else { throw JSONValue.expected(tr("a checkpoint of three lines")) }
    self.depotID = depotID
    checkpoint = Checkpoint(length: length, root: root)
    self.text = text
    self.signature = signature
  }

  package func isSigned(by key: PublicKey) -> Bool {
    signature.isValid(for: text, by: key, as: .checkpoint)
  }
}

extension SignedCheckpoint: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(text: Bytes(json.get("text") as String), signature: json.get("signature"))
  }

  package var json: JSONValue { .record(["text": text.text, "signature": signature]) }
}
