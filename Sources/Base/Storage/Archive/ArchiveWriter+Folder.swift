import SatchelCore
import SatchelPlatform

extension ArchiveWriter {
  /// Adds all that is in a folder. Each file is removed once it is in, so the disk never holds both.
  package func move(contentsOf folder: Path, _ files: any FileSystem, under prefix: String = "")
    throws
  {
    for path in try files.list(folder) {
      if files.isFolder(path) {
        try move(contentsOf: path, files, under: "\(prefix)\(path.name)/")
      } else {
        let content = try files.open(path)
        try begin(prefix + path.name, size: content.size)
        try content.stream(to: write)
        try files.remove(path)
      }
    }
  }
}
