import SatchelCore
import SatchelCrypto

/// At most how large a container will be, for deciding what fits before anything is written.
package enum ContainerSize {
  /// The manifest with the fields of a bundle or a shipment, its signature, and the archive's end.
  package static let usualOpeningBytes = 10_000
  /// A line's signature in base64.
  package static let signatureBytes = 260
  /// A member's header, its padding and its place in the manifest.
  package static let bytesAroundMember = 2 * Layout.blockSize + 200

  /// - Parameters:
  ///   - memberBytes: The members, each with `bytesAroundMember`.
  ///   - openingBytes: All that the container has when it has no members.
  package static func ofFile(memberBytes: Int, openingBytes: Int = usualOpeningBytes) -> Int {
    // A bundle is for the depot and for its recovery sheet.
    AgeWriter.fileSize(forPlaintextOf: openingBytes + memberBytes, recipients: 2)
  }

  /// What they add to a manifest.
  package static func of(_ changes: [KeyChange]) -> Int {
    JSONValue(keyChanges: changes).compact.count
  }

  /// Of the pages of one section, with their signatures.
  package static func ofPages(signedLines count: Int, lineBytes: Int) -> Int {
    guard count > 0 else { return 0 }
    // Any two neighbours together hold more than a full page, or they would have been one.
    let pageCount = 1 + 2 * lineBytes / PageWriter.targetPageBytes
    return lineBytes + count * signatureBytes + 2 * pageCount * bytesAroundMember
  }
}
