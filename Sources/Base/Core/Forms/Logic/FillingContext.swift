/// All that a form's rules can know beside the answers.
package struct FillingContext: Sendable {
  /// For a look at a form with no report.
  package static let blank = Self(
    report: "", now: LocalTime(Timestamp(milliseconds: 0), offsetMinutes: 0))

  package let reportID: String
  package var now: LocalTime
  /// How many minutes its zone is ahead of UTC at any instant. Nil if only `now` tells of the zone.
  package var zone: (@Sendable (Timestamp) -> Int)?
  /// When the report was first completed. Nil until it has been.
  package var filledAt: LocalTime?
  package var account: String?
  package var deviceID: PartyID?
  package var screen: ScreenState?
  /// The answers of the last report that this device completed on the form.
  package var lastAnswers: JSONValue?
  /// The assignment that the report answers. It is the one row of the list of assignments.
  package var assignment: Assignment?
  /// The entity lists that its form reads, by the names of their files.
  package var lists: [String: EntityTable] = [:]
  package var random: RandomSource = { Bytes(repeating: 0, count: $0) }
  /// Whether the answers are those of an operation. `now` is then when it was signed.
  package private(set) var isSigned = false
  /// Whether a phone filled it in, whose zone, language and lists are not on record.
  package private(set) var isFromPhone = false
  /// The signed answers that an edit starts from. A merge has two sets.
  package private(set) var signedAnswers: [JSONValue] = []

  package init(report: some CustomStringConvertible, now: LocalTime) {
    reportID = report.description
    self.now = now
  }

  /// As it was when an operation was signed.
  package init(of operation: ReportOperation, screen: ScreenState? = nil) {
    let time = operation.timeOfFilling
    self.init(
      report: operation.reportID,
      now: LocalTime(operation.author.time, offsetMinutes: time.offsetMinutes))
    filledAt = operation.filledAt == nil ? nil : time
    account = operation.author.account
    deviceID = operation.author.deviceID
    self.screen = screen
    isSigned = true
    isFromPhone = operation.isFromPhone
  }

  /// For a phone's submission that is not yet signed.
  package init(ofSubmissionFilledAt time: LocalTime?, received: Timestamp) {
    self.init(report: "", now: LocalTime(received, offsetMinutes: time?.offsetMinutes ?? 0))
    filledAt = time
    isSigned = true
    isFromPhone = true
  }

  /// Makes it the context of an edit. Its times are then in the zone where the report was filled in.
  ///
  /// - Parameter versions: Those that it starts from. Only what was worked out by the rules of `form`
  ///   can be kept as it is.
  package mutating func edit(_ versions: [ReportOperation], on form: Form, filledAt time: LocalTime)
  {
    filledAt = time
    now = LocalTime(now.instant, offsetMinutes: time.offsetMinutes)
    // This machine's summer time is the report's too, unless it was filled in somewhere else.
    if zone?(time.instant) != time.offsetMinutes { zone = nil }
    isFromPhone = versions.contains(where: \.isFromPhone)
    signedAnswers = versions.filter { $0.formHash == form.hash }.map(\.payload)
  }

  /// The one of a form's languages that was chosen.
  package func language(among names: [String]) -> String? {
    screen?.language?.language(among: names)
  }
}

extension String {
  /// The one of a form's languages that this means. Forms spell them differently, as in
  /// `Kiswahili (sw)`, `Swahili (sw)` and `sw`.
  package func language(among names: [String]) -> String? {
    names.first { $0 == self } ?? names.first { $0.languageCode == languageCode }
  }

  /// Of a language's name, the code in brackets if it has one, or else all of it.
  package var languageCode: String {
    let code = lastIndex(of: "(").map { String(self[$0...].dropFirst().prefix { $0 != ")" }) }
    return (code ?? self).folded
  }
}
