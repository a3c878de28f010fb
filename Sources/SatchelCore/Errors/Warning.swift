/// Something that a person should know, although the work went on.
public struct Warning: Hashable, Sendable, JSONRepresentable {
  /// What kind of warning it is.
  public let code: ErrorCode
  /// What happened and what to do, in English.
  public let message: String

  package init(_ code: ErrorCode, _ message: String) {
    self.code = code
    self.message = message
  }

  package init(_ error: SatchelError) {
    self.init(error.code, "\(error.message) \(error.hint)")
  }

  package var json: JSONValue { .record(["code": code, "message": message]) }
}

extension [Warning] {
  /// Whether the work that gave these has left its medium safe to unplug.
  package var allowUnplugging: Bool { !contains { $0.code == .notFlushed } }

  /// Whether part of what was asked for was not done.
  package var tellOfWorkLeft: Bool {
    contains { [.notFlushed, .storeDamaged, .receiptNotWritten, .limitExceeded].contains($0.code) }
  }
}
