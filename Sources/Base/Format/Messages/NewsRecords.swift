import SatchelCore
import SatchelCrypto

/// A line of `verdicts/`: where an operation stands at the depot.
package struct VerdictRecord: Sendable, JSONConvertible {
  /// Nil if the operation could not be parsed. A device matches on the hash.
  package let operationID: OperationID?
  package let hash: Digest
  package let verdict: Verdict
  package let isOpen: Bool
  package let decision: Decision?

  package init(
    operationID: OperationID?, hash: Digest, verdict: Verdict, isOpen: Bool,
    decision: Decision? = nil
  ) {
    self.operationID = operationID
    self.hash = hash
    self.verdict = verdict
    self.isOpen = isOpen
    self.decision = decision
  }

  package init(json: JSONValue) throws {
    try self.init(
      operationID: json.optional("operationId"), hash: json.get("hash"),
      verdict: Verdict(json: json),
      isOpen: json.get("open"), decision: json.optional("decision"))
  }

  package var json: JSONValue {
    .sparse([
      "operationId": operationID, "hash": hash, "status": verdict.status, "code": verdict.code,
      "revision": verdict.revision, "faults": verdict.faults.isEmpty ? nil : verdict.faults,
      "open": isOpen,
      "decision": decision,
    ])
  }
}

/// A line of `named-heads/`: a report's head that is not carried, since its device has just sent it.
package struct NamedHead: Sendable, JSONConvertible {
  /// At most what it takes as JSON.
  package static let bytes = 130

  package let reportID: ReportID
  package let hash: Digest

  package init(reportID: ReportID, hash: Digest) {
    self.reportID = reportID
    self.hash = hash
  }

  package init(json: JSONValue) throws {
    try self.init(reportID: json.get("reportId"), hash: json.get("hash"))
  }

  package var json: JSONValue { .record(["reportId": reportID, "hash": hash]) }
}

/// A line of `holdings/`: whether the depot holds a photo for the device's account.
package struct HoldingRecord: Sendable, JSONConvertible {
  package let sha256: Digest
  package let isHeld: Bool

  package init(sha256: Digest, isHeld: Bool) {
    self.sha256 = sha256
    self.isHeld = isHeld
  }

  package init(json: JSONValue) throws {
    try self.init(sha256: json.get("sha256"), isHeld: json.get("held"))
  }
  package var json: JSONValue { .record(["sha256": sha256, "held": isHeld]) }
}

/// A line of `removals/`: an assignment that was cancelled or went to someone else.
package struct RemovalRecord: Sendable, JSONConvertible {
  package let id: String

  package init(id: String) { self.id = id }
  package init(json: JSONValue) throws { id = try json.get("id") }
  package var json: JSONValue { .record(["id": id]) }
}

/// A line of `done/`: whether the depot holds an accepted report for an assignment.
package struct DoneRecord: Sendable, JSONConvertible {
  package let id: String
  package let isDone: Bool

  package init(id: String, isDone: Bool) {
    self.id = id
    self.isDone = isDone
  }

  package init(json: JSONValue) throws {
    try self.init(id: json.get("id"), isDone: json.get("done"))
  }

  package var json: JSONValue { .record(["id": id, "done": isDone]) }
}

/// A line of `reviews/`: what the office has made of a report's head.
package struct ReviewRecord: Sendable, JSONConvertible {
  package let reportID: ReportID
  /// Of the head's line.
  package let hash: Digest
  /// Nil if nobody has marked this head.
  package let review: Review?

  package init(reportID: ReportID, hash: Digest, review: Review?) {
    self.reportID = reportID
    self.hash = hash
    self.review = review
  }

  package init(json: JSONValue) throws {
    // A state that a later release adds must not cost the device its receipt.
    try self.init(
      reportID: json.get("reportId"), hash: json.get("hash"), review: try? json.optional("review"))
  }

  package var json: JSONValue { .sparse(["reportId": reportID, "hash": hash, "review": review]) }
}

/// A line of `xform-files/`: one part of an XForm, or of one of its media.
package struct FilePartRecord: Sendable, JSONConvertible {
  /// The hash of the whole file.
  package let sha256: Digest
  /// From 0.
  package let part: Int
  package let bytes: Bytes

  package init(sha256: Digest, part: Int, bytes: Bytes) {
    self.sha256 = sha256
    self.part = part
    self.bytes = bytes
  }

  package init(json: JSONValue) throws {
    guard let bytes = Base64.decode(Bytes(try json.get("bytes") as String)) else {
      throw JSONValue.expected("base64")
    }
    try self.init(sha256: json.get("sha256"), part: json.get("part"), bytes: bytes)
  }

  package var json: JSONValue {
    .record(["sha256": sha256, "part": part, "bytes": Base64.encode(bytes)])
  }
}

/// A line of `forms/`. The form travels as text, so that its bytes and hash stay as published.
extension PublishedForm: JSONConvertible {
  package init(json: JSONValue) throws {
    let text = Bytes(try json.get("text") as String)
    try self.init(
      form: Form(text: text, hash: Digest(of: text)), isRetired: json.get("retired"),
      source: json.optional("xform"))
  }

  package var json: JSONValue {
    .sparse([
      "id": form.id, "version": form.version, "hash": form.hash, "retired": isRetired,
      "text": form.text.text, "xform": attachedSource,
    ])
  }
}
