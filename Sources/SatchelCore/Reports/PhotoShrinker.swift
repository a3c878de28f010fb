/// Makes reduced copies of JPEGs (D5). Without one, photos stay as they are.
package protocol PhotoShrinker: Sendable {
  /// - Parameter maxEdge: Nil if the form keeps originals.
  func shrink(_ jpeg: Bytes, maxEdge: Int?, quality: Int) throws -> ShrinkOutcome
}

package enum ShrinkOutcome: Sendable {
  case notNeeded
  case reduced(Bytes)
  /// It is kept as it is, for the reason given.
  case faulty(String)
}
