/// Every failure that Satchel reports: a code for programs, and English words for people.
public struct SatchelError: Error, Equatable, Sendable, CustomStringConvertible {
  /// What kind of failure it is. Match on this, since the words may change.
  public let code: ErrorCode
  /// What happened, and to which file.
  public let message: String
  /// What to do next, in words that need no terminal.
  public private(set) var hint: String
  /// Each faulty field, row or cell, where there are several.
  public private(set) var faults: [FieldFault]
  /// What `hint` says, for a front end to put in its own words.
  package let remedy: Remedy
  /// Whether the message names a file of this machine, and so must not be sent to another.
  package var namesLocalFile = false

  /// Makes an error, such as for a `KeyStorage` to throw.
  public init(_ code: ErrorCode, _ message: String, hint: String, faults: [FieldFault] = []) {
    self.init(code, message, remedy: .advice(hint), faults: faults)
  }

  package init(_ code: ErrorCode, _ message: String, remedy: Remedy, faults: [FieldFault] = []) {
    self.code = code
    self.message = message
    self.remedy = remedy
    self.faults = faults
    hint = remedy.plainWords
  }

  /// Satchel throws nothing else, but a closure that an app supplied might.
  package init(_ error: any Error) {
    self = error as? Self ?? Self(.ioError, "\(error)", hint: tr("Try again."))
  }

  /// The code, the message, the faults and the hint, a line each.
  public var description: String {
    (["\(code): \(message)"] + faults.map(\.description) + [hint]).joined(separator: "\n")
  }

  /// `{"error": …}`. The message names the faults too, for a script that shows only that.
  package var json: JSONValue {
    let text = ([message] + faults.map(\.description)).joined(separator: "\n")
    return .record([
      "error": JSONValue.sparse([
        "code": code, "message": text, "hint": hint, "faults": faults.isEmpty ? nil : faults,
      ])
    ])
  }

  /// The same failure, led by the place where it was met.
  package func located(in place: String) -> Self {
    restated(message: tr("\(place): \(message)"))
  }

  /// The same failure, as a higher layer sees it. What is nil stays as it is.
  package func restated(as code: ErrorCode? = nil, message: String? = nil, remedy: Remedy? = nil)
    -> Self
  {
    var error = Self(
      code ?? self.code, message ?? self.message, remedy: remedy ?? self.remedy, faults: faults)
    error.namesLocalFile = namesLocalFile
    return error
  }

  package func worded(by wording: RemedyWording) -> Self {
    var error = self
    error.hint = wording(remedy)
    error.faults = faults.map { $0.worded(by: wording) }
    return error
  }

  package static func invalid(_ message: String, hint: String = tr("Correct it and try again."))
    -> Self
  {
    Self(.inputInvalid, message, hint: hint)
  }

  package static func storeDamaged(_ detail: String) -> Self {
    Self(
      .storeDamaged, tr("The store is damaged: \(detail)"),
      remedy: .checkStore)
  }

  package static func diskFull(_ folder: some CustomStringConvertible) -> Self {
    Self(
      .diskFull, tr("The disk that holds \(folder) is full, so nothing was saved."),
      hint: tr("Make room on that disk, then try again."))
  }

  package static func tooNew(_ subject: String) -> Self {
    Self(
      .formatTooNew, tr("\(subject) was made by a newer Satchel. Nothing was changed."),
      hint: tr("Update Satchel."))
  }

  package static var busy: Self {
    Self(
      .depotUnavailable, tr("Satchel is busy with other work."),
      hint: tr("Try again in a moment."))
  }

  package static var cancelled: Self {
    Self(
      .cancelled, tr("Stopped before the end. No work is lost."),
      hint: tr("Do the same again to finish."))
  }
}

/// Runs `body`, and leads any failure with `place`.
package func locatingErrors<Value>(in place: String, _ body: () throws -> Value) throws -> Value {
  do { return try body() } catch let error as SatchelError where error.code != .cancelled {
    throw error.located(in: place)
  }
}
