import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// All that can be found out about a submission without the store's records.
package struct SubmissionReading: Sendable {
  var submission: PhoneSubmission
  /// Nil if this device does not have it.
  var form: PublishedForm?
  var answers = SubmittedAnswers()
  var answersHash: Digest?
}

/// Finds a submission's form, and reads its answers by it. Threads share it.
package struct SubmissionReader: Sendable {
  let catalog: FormCatalog
  let logics: JobLogics
  let now: Timestamp

  package func read(_ incoming: IncomingSubmission) -> SubmissionReading {
    let hash = Digest(of: incoming.xml)
    var reading = SubmissionReading(
      submission: PhoneSubmission(
        instanceID: incoming.instanceID.map(Self.bounded) ?? "sha256:\(hash)",
        deprecatedID: incoming.deprecatedID.map(Self.bounded), sha256: hash,
        phone: incoming.phone?.name))
    let versions = versions(for: incoming)
    guard let newest = versions.last else { return reading }
    reading.form = newest
    do {
      reading.answers = try Self.answers(of: incoming, by: logics.logic(of: newest))
    } catch {
      reading.submission.problems = [
        tr("Its answers could not be read. \(SatchelError(error).message)")
      ]
      return reading
    }
    reading.answersHash = reading.submission.hash(ofAnswers: reading.answers.payload)
    guard versions.count > 1, let best = bestFit(for: reading.answers, among: versions),
      best.form !== newest.form
    else { return reading }
    // Two XForms can have one version, if their author forgot to change it.
    guard let answers = try? Self.answers(of: incoming, by: logics.logic(of: best)) else {
      return reading
    }
    reading.form = best
    reading.answers = answers
    reading.answersHash = reading.submission.hash(ofAnswers: answers.payload)
    return reading
  }

  static func answers(of incoming: IncomingSubmission, by logic: any FormLogic) throws
    -> SubmittedAnswers
  {
    let answers = try incoming.read(logic)
    try ReportOperation.checkLimits(of: answers.payload)
    try Limit.photosInReport.check(answers.files.count)
    return answers
  }

  /// Versions that differ only in their media have the same name on a phone.
  private func versions(for incoming: IncomingSubmission) -> [PublishedForm] {
    let versions = catalog.versions(of: incoming.formID).filter {
      $0.source?.version == incoming.formVersion
    }
    let inUse = versions.filter { !$0.isRetired }
    return inUse.isEmpty ? versions : inUse
  }

  /// The newest whose lists explain its answers, since the phone may not have fetched the last ones.
  private func bestFit(for answers: SubmittedAnswers, among versions: [PublishedForm])
    -> PublishedForm?
  {
    let context = FillingContext(ofSubmissionFilledAt: answers.filledAt, received: now)
    let content = ReportContent(payload: answers.payload, photos: [])
    return versions.bestFit { ReportRules(logics.logic(of: $0), in: context).flags(in: content) }?
      .version
  }

  /// An ID of any length still tells its submission from all others.
  private static func bounded(_ id: String) -> String {
    id.utf8.count <= Name.lengths.upperBound ? id : "sha256:\(Digest(of: Bytes(id)))"
  }
}
