import SatchelCore

/// Finds the operations that an app has sent before, within one request. Each is read at most once,
/// however many versions of its report the request holds.
final class SentOperations {
  /// What makes two reports from an app the same operation (N4).
  struct Request: Hashable {
    let localID: String?
    let baseRevision: Int?
    let payload: JSONValue

    init(_ operation: ReportOperation) {
      localID = operation.keyless?.localID
      baseRevision = operation.base?.revision
      payload = operation.payload
    }
  }

  private struct Base: Hashable {
    let report: ReportID
    let hash: Digest?
  }

  /// How many of each report's entries have been sorted by their bases.
  private var sortedCounts: [ReportID: Int] = [:]
  private var unread: [Base: [Int]] = [:]
  /// Positions in their history, by the hash value of their request.
  private var read: [Base: [Int: [Int]]] = [:]

  /// The device's operations on one of `bases` that may be the same as `new`, in the order of arrival.
  func candidates(
    for new: ReportOperation, on bases: Set<Digest?>, in history: ReportHistory,
    _ db: DepotReadTransaction
  ) throws -> [ReportHistory.Entry] {
    let report = new.reportID
    for position in (sortedCounts[report] ?? 0)..<history.entries.count {
      let entry = history.entries[position]
      guard entry.deviceID == new.author.deviceID else { continue }
      unread[Base(report: report, hash: entry.base?.hash), default: []].append(position)
    }
    sortedCounts[report] = history.entries.count

    var positions: [Int] = []
    for base in bases.map({ Base(report: report, hash: $0) }) {
      for position in unread.removeValue(forKey: base) ?? [] {
        let request = Request(try db.operation(of: history.entries[position]).operation())
        read[base, default: [:]][request.hashValue, default: []].append(position)
      }
      positions += read[base]?[Request(new).hashValue] ?? []
    }
    return positions.sorted().map { history.entries[$0] }
  }
}
