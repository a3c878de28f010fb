import SatchelCore
import SatchelCrypto

/// A bundle on a medium.
package final class BundleFile: Delivery {
  private static let photoPrefix = "photos/"

  package let inbound: InboundFile
  package let header: BundleHeader
  private var pages: ArraySlice<ContainerReader.Page>

  package private(set) var isPartial = false

  package init(_ file: InboundFile) throws {
    inbound = file
    header = try file.header(BundleHeader.init)
    pages = file.container.pages(of: .operations)[...]
  }

  package var id: Digest { inbound.container.id }
  package var file: InboundFile? { inbound }

  package static func memberName(ofPhoto hash: Digest) -> String { photoPrefix + hash.description }

  package func photoHashes() -> [Digest] {
    inbound.container.manifest.members.filter(Self.isPhoto).map(\.sha256)
  }

  /// The pages are checked here too, so that an altered bundle is refused before any of it is used.
  package func readPhotos(
    except skipped: Set<Digest>, consume: @Sendable (Digest, any ByteSource) throws -> Digest,
    delivered: (Digest, Int) -> Void
  ) throws {
    let damaged = try inbound.readMembers(
      where: { !Self.isPhoto($0) || !skipped.contains($0.sha256) },
      consume: { Self.isPhoto($0) ? try consume($0.sha256, $1) : try Digest(reading: $1) },
      intact: { if Self.isPhoto($0) { delivered($0.sha256, $0.size) } })
    isPartial = !damaged.isEmpty
  }

  /// Damage costs nothing here, since the next bundle brings them again.
  package func erasureNotices() throws -> [SignedLine] {
    guard let page = inbound.container.pages(of: .erasures).first else { return [] }
    do {
      return try inbound.container.signedLines(on: page)
    } catch let error as SatchelError where error.code == .fileDamaged { return [] }
  }

  package func nextPage() throws -> [SignedLine]? {
    guard let page = pages.popFirst() else { return nil }
    do {
      return try inbound.container.signedLines(on: page)
    } catch let error as SatchelError where error.code == .fileDamaged {
      pages = []
      isPartial = true
      return nil
    }
  }

  private static func isPhoto(_ member: Manifest.Member) -> Bool {
    member.name == memberName(ofPhoto: member.sha256)
  }
}
