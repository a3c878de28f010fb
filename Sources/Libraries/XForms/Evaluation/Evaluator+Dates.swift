import SatchelCore

/// The functions on dates.
extension Evaluator {
  func dateResult(of function: Function, _ arguments: [Value]) throws -> Value {
    guard let argument = try arguments.first.map(single) else {
      return .date(function == .now ? clock.now : clock.midnight(before: clock.now))
    }
    let isFormatting = function == .formatDate || function == .formatDateTime
    guard !argument.isEmpty else { return isFormatting ? .empty : argument }
    let dayLength = Double(LocalClock.dayLength)
    switch (function, argument) {
    case (.date, .date(let date)): return .date(clock.midnight(before: date))
    case (.date, .number(let days)): return .date(clock.midnight(onDay: Int(try checked(days))))
    case (.decimalDateTime, .number): return argument
    case (.decimalDateTime, _): return .number(Double(try date(argument)) / dayLength)
    case (.decimalTime, .number(let days)): return .number(days - days.rounded(.down))
    case (.decimalTime, _):
      let days = clock.fractionalDays(to: try date(argument))
      return .number(days - days.rounded(.down))
    case _ where isFormatting:
      return .text(try clock.format(date(argument), as: text(arguments[1])))
    default: return .date(try date(argument))
    }
  }

  private func date(_ value: Value) throws -> Int {
    switch value {
    case .date(let date): return date
    case .number(let days): return Int(try checked(days) * Double(LocalClock.dayLength))
    default:
      let text = try text(value)
      guard let date = clock.date(from: text) ?? clock.time(from: text) else {
        throw SatchelError.invalid(tr("It takes something for a date that is none."))
      }
      return date
    }
  }

  private func checked(_ days: Double) throws -> Double {
    guard days.magnitude <= Double(Int32.max) else {
      throw SatchelError.invalid(tr("It takes a number for a date that is too far away."))
    }
    return days
  }
}
