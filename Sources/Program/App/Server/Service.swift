import SatchelCore
import SatchelPlatform

/// What answers requests. It is called on many threads at once.
package protocol Service: Sendable {
  var limits: ConnectionLimits { get }
  /// Decides from the head alone, so that nobody's body is kept before they are let in.
  func admit(_ request: Request, port: Int) -> Admission
  func respond(to request: Request) -> Response
  /// For a body that is too large, or could not be kept.
  func refuse(_ request: Request, because error: SatchelError) -> Response
}

package struct ConnectionLimits {
  package let connections: Int
  /// From one address. Zero for no limit of its own.
  package var connectionsFromOne = 0
  package let idleSeconds: Int
  /// How much of a refused body is read and thrown away. A client that is cut off while it sends
  /// may never see why, and would then try again for ever.
  package let drainBytes: Int

  package init(connections: Int, idleSeconds: Int, drainBytes: Int) {
    self.connections = connections
    self.idleSeconds = idleSeconds
    self.drainBytes = drainBytes
  }
}

package enum Admission {
  case answered(Response)
  case admitted(maxBodyBytes: Int, into: any Spooling)
}
