import Synchronization

/// The logic of the versions that one job meets, on any of its threads.
///
/// Reports mostly come in the order of their versions, so the cache's few are enough. A version that
/// the job has to load again and again is kept until the job ends: that costs memory, and not minutes.
///
/// It is unchecked because `readFile` need not be `Sendable`: whoever gives it makes it safe.
package final class JobLogics: @unchecked Sendable {
  private struct Use {
    var loadCount = 0
    var kept: (any FormLogic)?
  }

  private static let mostLoads = 5

  private let runner: FormRunner
  private let readFile: (Digest) throws -> Bytes
  private let uses = Mutex<[Digest: Use]>([:])

  /// - Parameter readFile: Gives one of a form's files by its hash, on any thread.
  package init(_ runner: FormRunner, readFile: @escaping (Digest) throws -> Bytes) {
    self.runner = runner
    self.readFile = readFile
  }

  package func logic(of entry: PublishedForm) -> any FormLogic {
    if let kept = uses.withLock({ $0[entry.form.hash]?.kept }) { return kept }
    var wasLoaded = false
    let logic = runner.logic(of: entry) { hash in
      wasLoaded = true
      return try readFile(hash)
    }
    guard wasLoaded else { return logic }
    uses.withLock { uses in
      var use = uses[entry.form.hash] ?? Use()
      use.loadCount += 1
      if use.loadCount >= Self.mostLoads { use.kept = logic }
      uses[entry.form.hash] = use
    }
    return logic
  }
}
