/// What macOS, Windows and Linux desktops leave on a disk unasked. It is nobody's work.
package enum DesktopFiles {
  // Not translated: these are files' names.
  private static let names: Set = [
    ".ds_store", ".fseventsd", ".spotlight-v100", ".temporaryitems", ".trashes", "__macosx",
    "$recycle.bin", "desktop.ini", "ehthumbs.db", "system volume information", "thumbs.db",
  ]
  /// A new ext4 disk has this folder. It is not among them, since `fsck` may put a bundle there.
  package static let lostAndFound = "lost+found"

  /// - Parameter name: Of a file or a folder, with no path.
  package static func include(_ name: String) -> Bool {
    let name = name.lowercased()
    return names.contains(name) || name.hasPrefix("._") || name.hasPrefix(".trash-")
      || name.hasSuffix(":zone.identifier")
  }

  /// Whether a folder that has only such entries counts as empty.
  package static func leavesFolderEmpty(_ name: String) -> Bool {
    name == lostAndFound || include(name)
  }
}
