/// How far a long piece of work has come.
public struct ProgressEvent: Equatable, Sendable {
  /// What is being done, in English words that may change between releases.
  public let activity: String
  /// How much of the activity is done.
  public let done: Int
  /// How much there is to do, if that is known.
  public let total: Int?
  /// Whether the amounts are bytes. Otherwise they count reports, operations or files.
  public let countsBytes: Bool

  package init(_ activity: String, done: Int = 0, of total: Int = 0, countsBytes: Bool = true) {
    self.activity = activity
    self.done = done
    self.total = total > 0 ? total : nil
    self.countsBytes = countsBytes
  }
}

/// Is told how far a long call has come. It runs often, on the call's own threads, so it must be
/// quick.
public typealias ProgressHandler = @Sendable (ProgressEvent) -> Void
