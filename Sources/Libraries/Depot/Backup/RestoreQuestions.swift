import SatchelCore

/// What a backup cannot know, and a person must say after a restore.
package enum RestoreQuestion: String, Sendable, CaseIterable, JSONConvertible {
  /// Replacing the keys answers it too.
  case theft
  /// A head office gives back only those that were shipped to it, so it is always asked.
  case revocations

  package var words: String {
    switch self {
    case .theft:
      tr("Was the computer that had this depot stolen, or could somebody have copied it?")
    case .revocations:
      tr(
        "Has any device, account or token been revoked since the backup? This depot trusts them again, and sends them their work."
      )
    }
  }

  package var warning: Warning {
    switch self {
    case .theft: Warning(.questionOpen, words, remedy: .replaceKeysIfStolen)
    case .revocations: Warning(.questionOpen, words, remedy: .revokeAgain)
    }
  }
}

/// Keeps asking until a person has answered.
package struct RestoreQuestions {
  let store: DepotStore

  package func open() throws -> [RestoreQuestion] { try store.read { try $0.openQuestions() } }

  package func close(_ question: RestoreQuestion) throws {
    try store.write { try $0.close(question) }
  }
}
