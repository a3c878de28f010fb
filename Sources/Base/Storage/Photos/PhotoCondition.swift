import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// What reading a stored photo to its end has shown.
package enum PhotoCondition: Equatable, Sendable {
  case whole, missing, altered
  case unreadable(String)

  /// Nil if there is nothing wrong.
  package var fault: String? {
    switch self {
    case .whole: nil
    case .missing: tr("its file is missing")
    case .altered: tr("its file does not match its hash")
    case .unreadable(let reason): reason
    }
  }
}

extension PhotoStorage {
  package func contains(_ hash: Digest) -> Bool { (try? size(of: hash)) != nil }

  package func condition(of hash: Digest) -> PhotoCondition {
    do {
      return try Digest(reading: open(hash)) == hash ? .whole : .altered
    } catch let error as SatchelError {
      return error.code == .notFound ? .missing : .unreadable(error.message)
    } catch {
      return .altered
    }
  }

  /// Reads photos on all cores, and tells `visit` of each in order.
  package func forEachCondition(
    of hashes: [Digest], reporting activity: String, _ environment: Environment,
    visit: (Digest, PhotoCondition) throws -> Void
  ) throws {
    var done = 0
    try workInOrder(on: hashes) { hash in
      (hash, condition(of: hash))
    } consume: { hash, condition in
      done += 1
      try environment.report(
        ProgressEvent(activity, done: done, of: hashes.count, countsBytes: false))
      try visit(hash, condition)
    }
  }
}
