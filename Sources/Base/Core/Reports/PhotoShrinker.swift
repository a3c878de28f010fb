/// Makes reduced copies of JPEGs, and notices damaged pictures (D5). Without one, photos stay as they are.
package protocol PhotoShrinker: Sendable {
  /// - Parameter maxEdge: Nil if the form keeps originals.
  func shrink(_ jpeg: Bytes, maxEdge: Int?, quality: Int) throws -> ShrinkOutcome

  /// False if a picture or film other than a JPEG is cut off or damaged, as far as its structure shows.
  func isWhole(_ content: any ByteSource, of type: MediaType) throws -> Bool
}

package enum ShrinkOutcome: Sendable {
  case notNeeded
  case reduced(Bytes)
  /// It is kept as it is, for the reason given.
  case faulty(String)
}
