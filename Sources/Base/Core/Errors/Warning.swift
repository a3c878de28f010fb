/// Something that a person should know, although the work went on.
public struct Warning: Hashable, Sendable, JSONRepresentable {
  /// What kind of warning it is.
  public let code: ErrorCode
  /// What happened and what to do, in English.
  public private(set) var message: String
  /// The two parts of the message.
  package let problem: String
  package let remedy: Remedy?

  package init(_ code: ErrorCode, _ problem: String, remedy: Remedy? = nil) {
    self.code = code
    self.problem = problem
    self.remedy = remedy
    message = problem.followed(by: remedy?.plainWords)
  }

  package init(_ error: SatchelError) {
    self.init(error.code, error.message, remedy: error.remedy)
  }

  /// The same warning, led by the place that it is about.
  package func located(in place: String) -> Self {
    Self(code, tr("\(place): \(problem)"), remedy: remedy)
  }

  package func worded(by wording: RemedyWording) -> Self {
    var warning = self
    warning.message = problem.followed(by: remedy.map(wording))
    return warning
  }

  package var json: JSONValue { .record(["code": code, "message": message]) }
}

extension [Warning] {
  /// Whether the work that gave these has left its medium safe to unplug.
  package var allowUnplugging: Bool { !contains { $0.code == .notFlushed } }

  /// Whether part of what was asked for was not done.
  package var tellOfWorkLeft: Bool {
    contains {
      [.notFlushed, .storeDamaged, .receiptNotWritten, .limitExceeded, .erasureUnfinished].contains(
        $0.code)
    }
  }
}
