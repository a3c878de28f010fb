import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelProcess

/// Serves phones, and nothing else, on a listener of their own.
package final class PhoneServer {
  /// Opens the device for one request. Nil while it is locked.
  package typealias Opener = @Sendable () throws -> DeviceEngine?

  package let url: String
  private let server: HTTPServer

  /// - Parameter log: Told of what the device's keeper should know, on any thread.
  package init(
    at endpoint: Endpoint, open: @escaping Opener, log: @escaping @Sendable (Warning) -> Void
  ) throws {
    server = try HTTPServer(at: endpoint, service: OpenRosaService(open: open, log: log))
    url = "http://\(server.endpoint.reachable)"
  }

  /// Waits for the requests that are being answered.
  package func stop() { server.stop() }
}
