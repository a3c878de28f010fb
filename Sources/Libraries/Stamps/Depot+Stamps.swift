import SatchelCore
import SatchelDepot
import SatchelPlatform

extension StampBook {
  /// For the ledger as it now is, with how many entries that has.
  package func request() throws -> (bytes: Bytes, length: Int) {
    let (hash, length) = try hashToStamp()
    return (stampRequest(for: hash), length)
  }

  package func keep(reply bytes: Bytes) throws -> Kept {
    let reply = try StampReply(bytes)
    try reply.checkWhole()
    return try keep(bytes, on: reply.hash, at: reply.time)
  }
}

extension Depot {
  /// Returns an RFC 3161 request for a time-stamp on the ledger as it now is. It holds one hash, and
  /// tells nothing of any report.
  public func requestStamp() async throws -> [UInt8] {
    try await engines.run { try $0.stampBook.request().bytes }
  }

  /// Keeps an authority's reply to such a request, for later evidence packages, and returns its time.
  ///
  /// - Throws: `inputInvalid` if it is damaged, or answers no request of this depot.
  @discardableResult
  public func addStamp(_ reply: [UInt8]) async throws -> Timestamp {
    try await engines.run { try $0.stampBook.keep(reply: reply).time }
  }
}
