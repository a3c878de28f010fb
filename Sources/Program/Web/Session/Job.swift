import SatchelCore
import SatchelPlatform
import Synchronization

/// The one long piece of work that runs behind the screens, such as a sync.
final class Job: Sendable {
  static var stickCaution: String { tr("Do not unplug the stick.") }
  static var noCaution: String { tr("You can go on with your reports.") }

  /// What a job is about. Its result stays on that page alone, and names the sticks, so that it is
  /// not taken for the result of another button or another stick.
  struct Subject {
    let page: String
    var sticks: [Path] = []
  }

  private struct State {
    var isRunning = false
    var isCancelled = false
    var progress = ProgressEvent(tr("Starting"))
    var caution = ""
    /// What the work has said on its way.
    var notes: [HTML] = []
    var result: HTML?
    var resultPage = ""
    /// Counts the jobs that had something to say.
    var results = 0
  }

  private let state = Mutex(State())
  /// Held while the work runs, so that stopping can wait for it.
  private let turn = Mutex(())

  /// Returns false if another is running.
  ///
  /// - Parameter work: Returns nil if it has nothing to say.
  @discardableResult
  func start(
    _ base: Environment, _ subject: Subject, caution: String = stickCaution,
    work: @escaping @Sendable (Environment) throws -> HTML?
  ) -> Bool {
    let isFree = state.withLock { state in
      defer { state.isRunning = true }
      if !state.isRunning { state.caution = caution }
      return !state.isRunning
    }
    guard isFree else { return false }
    var environment = base
    environment.progress = { [self] event in state.withLock { $0.progress = event } }
    environment.isCancelled = { [self] in state.withLock(\.isCancelled) }
    runInBackground { [self, environment] in
      let result = turn.withLock { _ in
        do { return try work(environment) } catch { return Parts.failure(SatchelError(error)) }
      }
      let time = environment.now()
      state.withLock { $0 = Self.state(after: $0, result, of: subject, at: time) }
    }

    return true
  }

  private static func state(
    after old: State, _ result: HTML?, of subject: Subject, at time: Timestamp
  ) -> State {
    var new = State(
      isCancelled: old.isCancelled, result: old.result, resultPage: old.resultPage,
      results: old.results)
    guard let result else { return new }
    let names = subject.sticks.map(\.name).joined(separator: ", ")
    let lead: HTML = "<p><b><bdi>\(names)</bdi></b> · \(time.readable)</p>"
    new.result = "\(if: !names.isEmpty, lead)\(result)"
    new.resultPage = subject.page
    new.results += 1
    return new
  }

  /// For work that a person has asked for.
  func startOrRefuse(
    _ base: Environment, _ subject: Subject, caution: String = stickCaution,
    work: @escaping @Sendable (Environment) throws -> HTML?
  ) throws {
    guard start(base, subject, caution: caution, work: work) else { throw Self.busy }
  }

  func refuseIfRunning() throws {
    if state.withLock(\.isRunning) { throw Self.busy }
  }

  private static var busy: SatchelError {
    SatchelError(
      .wrongState, tr("Satchel is still at work on a stick or the network."),
      hint: tr("Wait for it to end, then press the button again."))
  }

  /// Once its result is for somebody else.
  func forget() { state.withLock { $0.result = nil } }

  /// Shows something until the work has ended.
  func note(_ html: HTML) { state.withLock { $0.notes.append(html) } }

  func cancel() {
    state.withLock { $0.isCancelled = true }
    turn.withLock { _ in }
  }

  /// Where a page shows its own jobs.
  func panel(on page: String) -> HTML {
    let state = state.withLock { $0 }
    let isShown = state.isRunning || state.resultPage == page
    return #"<div id="job" data-page="\#(page)">\#(if: isShown, Self.html(of: state))</div>"#
  }

  private static func html(of state: State) -> HTML {
    guard state.isRunning else { return state.result ?? "" }
    let event = state.progress
    let amount =
      event.done == 0 ? "" : event.countsBytes ? event.done.asByteSize : event.done.grouped
    return """
      <div class="notice"><strong>\(tr("Working.")) \(state.caution)</strong><p>\(event.activity) \(amount)</p>
      <progress \(if: event.total != nil, #"max="\#(event.total ?? 0)" value="\#(event.done)""#)></progress></div>\(state.notes)
      """
  }

  /// A result is only for those who may open its page.
  func json(ifMayOpen mayOpen: (_ page: String) -> Bool = { _ in true }) -> JSONValue {
    var state = state.withLock { $0 }
    if !mayOpen(state.resultPage) { state.result = nil }
    return .record([
      "running": state.isRunning, "results": state.results, "page": state.resultPage,
      "html": Self.html(of: state).bytes.text,
    ])
  }
}
