import SatchelCore
import SatchelCrypto
import SatchelFormat

/// One consistent state of a depot, as far as a package needs it.
package protocol EvidenceSource {
  var keys: DepotKeys { get }
  /// The line at a position of the ledger.
  func entry(at position: Int) throws -> Bytes
  var tree: MerkleTree { get }
  func forEachEntry(_ body: (Bytes) throws -> Void) throws
  /// The lengths from which a package proves that the ledger has only grown, ascending.
  func earlierLengths() throws -> [Int]
  /// The positions of the entries that tell of a restore.
  func restoreEntries() throws -> [Int]
  /// Some that cover the entry at this position, or else the one that covers most.
  func stamps(covering position: Int) throws -> [EvidenceStamp]
  /// A device's key, and the positions of its enrolment and any revocation.
  func signer(_ id: PartyID) throws -> (key: PublicKey, entries: [Int])
  func form(_ hash: Digest) -> Form?
  /// The XForm of the form with this hash, if it has one.
  func xform(of form: Digest) -> FormSource.File?
  func formFile(_ hash: Digest) throws -> Bytes
  /// Nil unless it is a version of that assignment that was made for that account.
  func assignmentLine(_ hash: Digest, id: String, of account: String) throws -> Bytes?
  /// Nil unless the depot holds it for that account.
  func photo(_ hash: Digest, of account: String) throws -> (any ByteSource)?
}

/// An authority's RFC 3161 reply, and the text of the checkpoint that it is on.
package struct EvidenceStamp: Sendable {
  package let number: Int
  package let length: Int
  package let text: Bytes
  package let reply: Bytes

  package init(number: Int, length: Int, text: Bytes, reply: Bytes) {
    self.number = number
    self.length = length
    self.text = text
    self.reply = reply
  }
}

/// One report with every operation on it, in the order of arrival.
package struct EvidenceReport: Sendable {
  package struct Item: Sendable {
    package let signed: SignedLine
    package let history: HistoryItem
    package let received: Timestamp
    package let decisionLine: Bytes?
    /// The positions in the ledger of its verdicts and decision.
    package let entries: [Int]
    /// Its answers as its page shows them. They are most of the work of a package, and any thread can do it.
    let answerTable: HTML

    package init(
      signed: SignedLine, history: HistoryItem, received: Timestamp, decisionLine: Bytes?,
      entries: [Int], form: Form?
    ) {
      answerTable = ReportPage.table(of: history.operation.payload, on: form)
      self.signed = signed
      self.history = history
      self.received = received
      self.decisionLine = decisionLine
      self.entries = entries
    }
  }

  package struct Upload: Sendable {
    let signed: SignedLine
    let record: UploadRecord
    /// Its position in the ledger.
    let entry: Int

    package init(signed: SignedLine, record: UploadRecord, entry: Int) {
      self.signed = signed
      self.record = record
      self.entry = entry
    }
  }

  package struct Mark: Sendable {
    let line: Bytes
    let review: Review
    /// Its position in the ledger.
    let entry: Int

    package init(line: Bytes, review: Review, entry: Int) {
      self.line = line
      self.review = review
      self.entry = entry
    }
  }

  package let id: ReportID
  package let account: String
  package let items: [Item]
  package let uploads: [Upload]
  /// The office's reviews, oldest first.
  package var marks: [Mark] = []

  package init(id: ReportID, account: String, items: [Item], uploads: [Upload]) {
    self.id = id
    self.account = account
    self.items = items
    self.uploads = uploads
  }

  var review: ReviewState { marks.map(\.review).state(ofRevision: head?.history.revision) }

  var head: Item? {
    items.filter { $0.history.verdict?.revision != nil }.max {
      $0.history.verdict?.revision ?? 0 < $1.history.verdict?.revision ?? 0
    }
  }
}
