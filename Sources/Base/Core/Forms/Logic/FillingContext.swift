/// All that a form's rules can know beside the answers.
package struct FillingContext: Sendable {
  /// For a look at a form with no report.
  package static let blank = Self(
    report: "", now: LocalTime(Timestamp(milliseconds: 0), offsetMinutes: 0))

  package let reportID: String
  package var now: LocalTime
  /// When the report was first completed. Nil until it has been.
  package var filledAt: LocalTime?
  package var account: String?
  package var deviceID: PartyID?
  package var screen: ScreenState?
  /// The answers of the last report that this device completed on the form.
  package var lastAnswers: JSONValue?
  /// The assignment that the report answers. It is the one row of the list of assignments.
  package var assignment: Assignment?
  package var random: RandomSource = { Bytes(repeating: 0, count: $0) }
  /// Whether the answers are those of an operation. `now` is then when it was signed.
  package private(set) var isSigned = false
  /// Whether it is from a phone, on a form that notes no time. It may have been signed days later.
  package private(set) var isTimeUnknown = false

  package init(report: some CustomStringConvertible, now: LocalTime) {
    reportID = report.description
    self.now = now
  }

  /// As it was when an operation was signed.
  package init(of operation: ReportOperation, screen: ScreenState? = nil) {
    let offset = operation.filledAt?.offsetMinutes ?? 0
    self.init(
      report: operation.reportID, now: LocalTime(operation.author.time, offsetMinutes: offset))
    filledAt = operation.filledAt
    account = operation.author.account
    deviceID = operation.author.deviceID
    self.screen = screen
    isSigned = true
    isTimeUnknown = operation.submission != nil && filledAt == nil
  }

  package mutating func takeAsFilled(at time: LocalTime) {
    filledAt = time
    isTimeUnknown = false
  }

  /// The one of a form's languages that was chosen.
  package func language(among names: [String]) -> String? {
    screen?.language?.language(among: names)
  }
}

extension String {
  /// The one of a form's languages that this means. Forms spell them differently, as in
  /// `Kiswahili (sw)`, `Swahili (sw)` and `sw`.
  func language(among names: [String]) -> String? {
    names.first { $0 == self } ?? names.first { $0.languageCode == languageCode }
  }

  /// Of a language's name, the code in brackets if it has one, or else all of it.
  package var languageCode: String {
    let code = lastIndex(of: "(").map { String(self[$0...].dropFirst().prefix { $0 != ")" }) }
    return (code ?? self).folded
  }
}
