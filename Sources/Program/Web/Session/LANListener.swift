import SatchelApp
import SatchelCore
import SatchelPlatform
import SatchelProcess
import Synchronization

/// Serves the screens on the local network, once it is asked to, and only over TLS.
package final class LANListener: Sendable {
  package struct Address: Sendable {
    package let url: String
    package let certificateFingerprint: String
  }

  package let staff: Staff
  private let store: Path
  private let environment: Environment
  private let server = Mutex<HTTPServer?>(nil)
  private let served = Mutex<Address?>(nil)

  init(store: Path, _ environment: Environment) {
    staff = Staff(ofStoreIn: store, environment)
    self.store = store
    self.environment = environment
  }

  /// Nil unless it is serving.
  package var address: Address? { served.withLock { $0 } }

  /// Does nothing if it is serving already.
  ///
  /// - Parameter given: In place of the store's own certificate.
  func serve(_ pages: any Pages, at endpoint: Endpoint, showing given: Certificate? = nil) throws {
    let certificate = try given ?? Certificate(ofStoreIn: store, for: endpoint.names, environment)
    let gate = Gate(pages, behind: LANDoor(staff, of: store, environment))
    try server.withLock { server in
      guard server == nil else { return }
      let started = try HTTPServer(at: endpoint, service: gate, certificate: certificate)
      let address = Address(
        url: "https://\(started.endpoint.reachable)/",
        certificateFingerprint: certificate.fingerprint)
      served.withLock { $0 = address }
      server = started
    }
    try address.map { try staff.noteServing(at: $0.url) }
  }

  func stop() { server.withLock { $0?.stop() } }
}
