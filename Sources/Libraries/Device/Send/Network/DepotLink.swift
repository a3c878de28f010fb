import SatchelCore

/// A way to the depot over a network. It is trusted no more than a stick.
package protocol DepotLink {
  /// Sends a bundle, and hands the reply to `receipt`.
  ///
  /// - Parameter progress: Called often, with the bytes sent so far. If it throws, the exchange stops.
  /// - Throws: `LinkFailure`, or what the closures threw.
  func exchange(_ bundle: any SharedSource, receipt: ByteSink, progress: (Int) throws -> Void)
    throws
}

package enum LinkFailure: Error {
  /// The depot cannot be reached at all.
  case offline(String)
  case temporary(String, retryAfter: Duration? = nil)
  case permanent(SatchelError)
  /// For good too, but a smaller bundle may still get through.
  case tooLarge(SatchelError)
}
