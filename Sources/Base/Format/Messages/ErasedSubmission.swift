import SatchelCore

/// What is kept of a phone's erased submission, to know it when it comes again.
package struct ErasedSubmission: Hashable, Sendable, JSONConvertible {
  /// The hash of its ID.
  package let instance: Digest
  private let salt: String?
  /// Nil for one that never came, and that an erased edit names.
  private let saltedAnswers: Digest?

  package init(instance id: String, answers: Digest, salt: String) {
    instance = Digest(ofInstance: id)
    self.salt = salt
    saltedAnswers = Digest(of: Bytes(salt) + answers.bytes)
  }

  package init(edited id: String) {
    instance = Digest(ofInstance: id)
    salt = nil
    saltedAnswers = nil
  }

  package init(json: JSONValue) throws {
    instance = try json.get("instance")
    salt = try json.optional("salt")
    saltedAnswers = try json.optional("answers")
  }

  package var json: JSONValue {
    .sparse(["instance": instance, "salt": salt, "answers": saltedAnswers])
  }

  fileprivate func fits(_ answers: Digest?) -> Bool {
    guard let salt else { return true }
    return answers.map { Digest(of: Bytes(salt) + $0.bytes) } == saltedAnswers
  }
}

/// What a device, a depot or an archive remembers of the visits that are erased.
package protocol ErasureMemory {
  /// Whether an erased visit had this ID, as its own or as the one that it edits.
  func hasErased(instance: Digest) throws -> Bool
  func erasedSubmissions(of instance: Digest) throws -> [ErasedSubmission]
  func hasErased(file: Digest) throws -> Bool
  /// Whether a submission with this ID is still here.
  func holds(instance id: String) throws -> Bool
}

extension ErasureMemory {
  /// Whether it is a copy of an erased submission, an edit of one, or what an erased edit edits (E2).
  /// Another visit that only has the same ID is none of those.
  package func isOfErasedVisit(_ submission: PhoneSubmission, answers: Digest?) throws -> Bool {
    let own = Digest(ofInstance: submission.instanceID)
    if try hasErased(instance: own),
      try erasedSubmissions(of: own).contains(where: { $0.fits(answers) })
        || hasErased(file: submission.sha256)
    {
      return true
    }
    guard let edited = submission.deprecatedID else { return false }
    return try hasErased(instance: Digest(ofInstance: edited)) && !holds(instance: edited)
  }

  /// What to remember of the submissions of one visit, as they are erased.
  ///
  /// - Parameter isForNotice: Whether to include those that are remembered here already.
  package func remains(
    of submissions: [(submission: PhoneSubmission, answers: Digest?)], isForNotice: Bool = false,
    salt: () -> String
  ) throws -> [ErasedSubmission] {
    var seen = Set<Digest>()
    let own = try submissions.compactMap { submission, answers -> ErasedSubmission? in
      let known = try erasedSubmissions(of: Digest(ofInstance: submission.instanceID))
      guard let answers, seen.insert(answers).inserted,
        isForNotice || !known.contains(where: { $0.fits(answers) })
      else { return nil }
      return ErasedSubmission(instance: submission.instanceID, answers: answers, salt: salt())
    }
    let edited = Set(submissions.compactMap(\.submission.deprecatedID))
      .subtracting(submissions.map(\.submission.instanceID))
    return try own
      + edited.sorted().filter { try !hasErased(instance: Digest(ofInstance: $0)) }.map(
        ErasedSubmission.init(edited:))
  }
}

extension Digest {
  package init(ofInstance id: String) { self.init(of: Bytes(id)) }
}

extension PhoneSubmission {
  /// Of its own ID and of the one that it edits, as a notice has them.
  package var instanceHashes: [Digest] { instanceIDs.map(Digest.init(ofInstance:)) }
  package var instanceIDs: [String] { [instanceID, deprecatedID].compactMap { $0 } }

  /// The same for the same answers in other bytes, such as Briefcase's. Nil if none could be read.
  package func hash(ofAnswers payload: JSONValue) -> Digest? {
    payload == .emptyObject ? nil : Digest(of: JSONValue.array([instanceID.json, payload]).compact)
  }
}

extension ReportOperation {
  /// Nil unless a phone sent it.
  package var submitted: (submission: PhoneSubmission, answers: Digest?)? {
    submission.map { ($0, $0.hash(ofAnswers: payload)) }
  }
}
