import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Finds the sticks that are plugged in.
package struct StickFinder: Sendable {
  /// Where desktops mount them, in a folder for each user or not.
  private static let mediaFolders = [Path("/media"), Path("/run/media")]

  private let files: any FileSystem

  package init(_ files: any FileSystem) { self.files = files }

  package var mounted: [Path] { Self.mediaFolders.flatMap(mounts(under:)) }

  package func folders(in path: Path) -> [Path] {
    ((try? files.list(path)) ?? []).filter(files.isFolder)
  }

  /// The folder if it is a stick, and otherwise those in it. An empty folder where a stick is mounted
  /// at other times is none, since what is written there would go nowhere.
  package func sticks(at folder: Path) -> [Path] {
    let path = folder.absolute
    let places = Self.mediaFolders + [Path("/mnt")]
    if places.contains(path) { return mounts(under: path) }
    guard files.isFolder(path) else { return [] }
    if isMounted(path) { return [path] }
    if path.selfAndAncestors.contains(where: places.contains) { return mounts(under: path) }
    guard !files.isFolder(path / Medium.folderName) else { return [path] }
    return folders(in: path).filter { !$0.name.hasPrefix(".") }
  }

  package func isMounted(_ path: Path) -> Bool {
    (try? files.status(of: path))?.identity.device
      != (try? files.status(of: path.folder))?.identity.device
  }

  private func mounts(under path: Path) -> [Path] {
    folders(in: path).flatMap { isMounted($0) ? [$0] : folders(in: $0).filter(isMounted) }
  }
}
