import SatchelCore

/// A line of the ledger, read for what must travel with it.
package struct LedgerLine: Sendable {
  package let position: Int
  package let bytes: Bytes
  package let kind: String
  package let time: Timestamp
  /// Nil for the kinds that `LedgerEntry` does not read.
  package let entry: LedgerEntry?
  package let records: [NamedRecord]
  /// Whether its form is retired, or its assignment cancelled.
  package let isWithdrawn: Bool

  package init(_ bytes: Bytes, at position: Int) throws {
    let json = try JSONValue(parsing: bytes)
    self.position = position
    self.bytes = bytes
    kind = try json.get("kind")
    time = try json.get("time")
    entry = try LedgerEntry(json: json)
    isWithdrawn = json["retired"] == true || json["cancelled"] == true
    records = try Self.named(by: json, kind: kind, entry).map { kind, hash, report in
      NamedRecord(kind: kind, hash: hash, report: report, position: position)
    }
  }

  private static func named(by json: JSONValue, kind: String, _ entry: LedgerEntry?) throws -> [(
    NamedRecord.Kind, Digest, ReportID?
  )] {
    switch (entry, kind) {
    case (.ruling(let ruling), _):
      let decision = ruling.decisionHash.map { [(NamedRecord.Kind.decision, $0, ruling.reportID)] }
      return [(.operation, ruling.operationHash, ruling.reportID)] + (decision ?? [])
    case (.review(let report, _, _, let hash), _): return [(.review, hash, report)]
    case (.upload(let report, _, let hash), _): return [(.upload, hash, report)]
    case (.erasure(let report, let hash), _): return [(.erasure, hash, report)]
    case (.entity(let hash), _): return [(.entity, hash, nil)]
    case (_, "form"): return [(.form, try json.get("hash"), nil)]
    case (_, "assignment"): return [(.assignment, try json.get("hash"), nil)]
    case (_, "photo") where json["held"] == true: return [(.file, try json.get("sha256"), nil)]
    default: return []
    }
  }
}
