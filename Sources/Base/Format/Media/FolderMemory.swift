import SatchelCore
import SatchelPlatform

/// Lets a search that is repeated each second pass over the files that are not Satchel's, for as
/// long as their folder stays as it is.
package final class FolderMemory {
  /// FAT's clock ticks every two seconds, so a folder can change again and keep its time.
  private static let looksUntilSettled = 3
  /// A folder's time does not show a file that is written over in place, so it is never trusted for long.
  package static let looksBetweenListings = 120

  private struct Folder {
    var status: FileStatus
    var looksUnchanged = 0
    var worthALook: [Path] = []
    var foreign: [Path: FileStatus] = [:]
  }

  private var folders: [Path: Folder] = [:]
  /// As the search before this one left them. Those that are not met again are forgotten.
  private var earlier: [Path: Folder] = [:]

  package init() {}

  package func startSearch() {
    earlier = folders
    folders = [:]
  }

  /// Leaves a file out of later searches, until it changes.
  package func passOver(_ find: Medium.Find) {
    folders[find.path.folder]?.foreign[find.path] = find.status
  }

  /// The paths in a folder that are still worth looking at.
  func paths(
    in path: Path, _ status: FileStatus, _ files: any FileSystem, list: () throws -> [Path]
  ) rethrows -> [Path] {
    var folder = earlier.removeValue(forKey: path) ?? Folder(status: status)
    folder.looksUnchanged = folder.status == status ? folder.looksUnchanged + 1 : 1
    folder.status = status
    let isSettled = folder.looksUnchanged > Self.looksUntilSettled
    // Bundles arrive in Satchel's own folder, and Windows does not move a folder's time on FAT.
    let isOwn = path.name.lowercased() == Medium.folderName
    if !isSettled || isOwn || folder.looksUnchanged.isMultiple(of: Self.looksBetweenListings) {
      folder.worthALook = try list()
      folder.foreign = folder.foreign.filter {
        (try? files.status(of: $0.key, followingLinks: false)) == $0.value
      }
    }
    folder.worthALook.removeAll { folder.foreign[$0] != nil }
    folders[path] = folder
    return folder.worthALook
  }
}
