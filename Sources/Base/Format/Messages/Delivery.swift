import SatchelCore

/// A device's signed work, however it reaches the depot. Its photos are read first, then its pages.
package protocol Delivery: AnyObject {
  var header: BundleHeader { get }
  /// How a receipt names it.
  var id: Digest { get }

  /// Nil for the work in a device's own folder, for which a person at the depot vouches.
  var file: InboundFile? { get }

  /// Whether a photo or a page was lost to damage.
  var isPartial: Bool { get }

  /// The photos that it says it brings.
  func photoHashes() throws -> [Digest]

  /// Lets `consume` read and hash each photo but the `skipped`, on all cores, and tells
  /// `delivered` of each that is what it claims to be.
  func readPhotos(
    except skipped: Set<Digest>, consume: @Sendable (Digest, any ByteSource) throws -> Digest,
    delivered: (_ hash: Digest, _ size: Int) -> Void) throws

  /// The depot's own notices that it brings back, unchecked.
  func erasureNotices() throws -> [SignedLine]

  /// The next page of operations, or nil at the end or at the first damaged page (F2).
  func nextPage() throws -> [SignedLine]?
}
