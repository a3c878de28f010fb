import SatchelApp
import SatchelCore

/// Who a request is from. Each may do all that those before may.
enum Rank: Comparable, CaseIterable {
  case viewer, reviewer, manager
  /// A manager who has just given the recovery code.
  case keeper
  case atMachine

  init(_ role: Colleague.Role) {
    switch role {
    case .viewer: self = .viewer
    case .reviewer: self = .reviewer
    case .manager: self = .manager
    }
  }
}

/// A page or a button of the console.
struct Route: Sendable {
  typealias OnScreen = @Sendable (ConsoleScreen) throws -> Response?

  let method: String
  let page: String
  /// Nil if there is no such page after all.
  let respond: @Sendable (Console, Request) throws -> Response?

  static func get(_ page: String, _ show: @escaping OnScreen) -> Route {
    Route(method: "GET", page: page) { try $0.onScreen(for: $1, show) }
  }

  static func post(_ page: String, _ act: @escaping OnScreen) -> Route {
    Route(method: "POST", page: page) { try $0.onScreen(for: $1, act) }
  }

  static func withoutDepot(
    _ method: String, _ page: String,
    _ respond: @escaping @Sendable (Console, Request) throws -> Response?
  ) -> Route {
    Route(method: method, page: page, respond: respond)
  }

  /// One that both sides have, and that `Gate` answers.
  static func atTheGate(_ method: String, _ page: String) -> Route {
    Route(method: method, page: page) { _, _ in nil }
  }

  /// All those of a form that is being filled in.
  static func draft(_ prefix: String, _ respond: @escaping OnScreen) -> [Route] {
    let actions = [
      "answer", "add-entry", "remove-entry", "step", "upload", "detach", "language", "complete",
      "discard",
    ]
    return ["report", "photo", "media"].map { .get(prefix + $0, respond) }
      + actions.map { .post(prefix + $0, respond) }
  }
}

extension Colleague.Role {
  var title: String {
    switch self {
    case .viewer: tr("Viewer")
    case .reviewer: tr("Reviewer")
    case .manager: tr("Manager")
    }
  }
}
