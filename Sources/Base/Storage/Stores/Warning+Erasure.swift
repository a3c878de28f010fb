import SatchelCore

extension [Warning] {
  /// Runs the last step of an erasure. If that fails, the store still owes it, and other work goes on.
  package static func finishingErasure(_ step: () throws -> Void) -> [Warning] {
    do {
      try step()
      return []
    } catch {
      let problem = tr(
        "What was erased may still lie in the store's files, which could not be rewritten (\(SatchelError(error).code))."
      )
      let advice = tr(
        "That needs free room for two copies of the database, and no other long job running. The next stick tries it again."
      )
      return [Warning(.erasureUnfinished, problem, remedy: .advice(advice))]
    }
  }
}
