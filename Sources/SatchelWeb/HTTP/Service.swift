import SatchelCore
import SatchelStorage

/// What answers requests. It is called on many threads at once.
protocol Service: Sendable {
  var limits: ConnectionLimits { get }
  /// Decides from the head alone, so that nobody's body is kept before they are let in.
  func admit(_ request: Request, port: Int) -> Admission
  func respond(to request: Request) -> Response
  /// For a body that is too large, or could not be kept.
  func refuse(_ request: Request, because error: SatchelError) -> Response
}

struct ConnectionLimits {
  let connections: Int
  let idleSeconds: Int
  /// How much of a refused body is read and thrown away. A client that is cut off while it sends
  /// may never see why, and would then try again for ever.
  let drainBytes: Int
}

enum Admission {
  case answered(Response)
  case admitted(maxBodyBytes: Int, into: Spool)
}
