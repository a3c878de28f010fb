import SatchelCore
import SatchelPlatform
import SatchelProcess

/// Serves a depot's sync routes, and nothing else, on a listener of their own.
package final class SyncServer {
  package let url: String
  private let server: HTTPServer

  /// - Parameter log: Told of what the depot's keeper should know, on any thread.
  package init(
    store: Path, at endpoint: Endpoint, environment: Environment,
    log: @escaping @Sendable (Warning) -> Void
  ) throws {
    server = try HTTPServer(
      at: endpoint, service: SyncService(store: store, environment: environment, log: log))
    url = "http://\(server.endpoint)"
  }

  /// Waits for the requests that are being answered.
  package func stop() { server.stop() }
}
