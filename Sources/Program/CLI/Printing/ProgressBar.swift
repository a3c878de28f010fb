import SatchelCore
import SatchelPlatform
import SatchelProcess
import Synchronization

/// One line on standard error with the amount, the rate and the time left.
final class ProgressBar: Sendable {
  private struct State {
    var activity = ""
    var started = (time: ContinuousClock.now, done: 0)
    /// Quick commands end before anything is drawn.
    var nextDraw = ContinuousClock.now + .milliseconds(300)
    var isDrawn = false
  }

  private let isOn: Bool
  private let state = Mutex(State())

  init(isOn: Bool) { self.isOn = isOn }

  @Sendable func show(_ event: ProgressEvent) {
    guard isOn else { return }
    state.withLock { state in
      let now = ContinuousClock.now
      if event.activity != state.activity || event.done < state.started.done {
        state.activity = event.activity
        state.started = (now, event.done)
      }
      guard now >= state.nextDraw else { return }
      state.nextDraw = now + .milliseconds(100)
      state.isDrawn = true
      let seconds = (now - state.started.time) / .seconds(1)
      let line = Self.line(
        event, rate: seconds > 0.2 ? Int(Double(event.done - state.started.done) / seconds) : 0,
        width: Terminal.errors.columns - 1)
      Terminal.errors.write(Bytes("\r\(line)\u{1b}[K"))
    }
  }

  func clear() {
    state.withLock { state in
      if state.isDrawn { Terminal.errors.write(Bytes("\r\u{1b}[K")) }
      state.isDrawn = false
    }
  }

  private static func line(_ event: ProgressEvent, rate: Int, width: Int) -> String {
    func amount(_ value: Int) -> String { event.countsBytes ? value.asByteSize : value.grouped }
    var parts: [String] = []
    if let total = event.total {
      let filled = min(12, 12 * event.done / total)
      parts.append(
        "[\(String(repeating: "#", count: filled))\(String(repeating: "-", count: 12 - filled))] \(amount(event.done)) of \(amount(total))"
      )
    } else if event.done > 0 {
      parts.append(amount(event.done))
    }
    if rate > 0 { parts.append("\(amount(rate))/s") }
    if rate > 0, let left = event.total.map({ ($0 - event.done) / rate }), left >= 0 {
      parts.append("\(left / 60):\((left % 60).padded(2)) left")
    }
    let figures = parts.joined(separator: "  ")
    return
      "\(Screen.safe(event.activity).abridged(to: max(10, width - figures.count - 2)))  \(figures)"
      .abridged(to: max(10, width))
  }
}
