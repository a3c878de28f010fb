import SatchelCore
import SatchelPlatform
import SatchelProcess

/// Serves a depot's sync routes, and nothing else, on a listener of their own.
package final class SyncServer {
  package let url: String
  private let server: HTTPServer

  /// - Parameters:
  ///   - takingTokens: Whether it also serves apps with no keys, which need TLS in front of it.
  ///   - log: Told of what the depot's keeper should know, on any thread.
  package init(
    store: Path, at endpoint: Endpoint, takingTokens: Bool = true, environment: Environment,
    log: @escaping @Sendable (Warning) -> Void
  ) throws {
    let service = try SyncService(
      store: store, takingTokens: takingTokens, environment: environment, log: log)
    server = try HTTPServer(at: endpoint, service: service)
    url = "http://\(server.endpoint)"
  }

  /// Waits for the requests that are being answered.
  package func stop() { server.stop() }
}
