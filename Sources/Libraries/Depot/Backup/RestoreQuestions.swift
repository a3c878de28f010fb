import SatchelCore

/// What a backup cannot know, and a person must say after a restore.
package enum RestoreQuestion: String, Sendable, CaseIterable, JSONConvertible {
  /// Replacing the keys answers it too.
  case theft

  package var words: String {
    switch self {
    case .theft:
      tr("Was the computer that had this depot stolen, or could somebody have copied it?")
    }
  }

  package var warning: Warning {
    switch self {
    case .theft: Warning(.questionOpen, words, remedy: .replaceKeysIfStolen)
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
