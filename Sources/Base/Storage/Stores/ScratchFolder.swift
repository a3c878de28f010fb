import SatchelPlatform

/// Where work keeps files that nobody needs afterwards.
package struct ScratchFolder: Sendable {
  package let path: Path
  private let environment: Environment

  package init(_ path: Path, _ environment: Environment) {
    self.path = path
    self.environment = environment
  }

  package func makeSpool() -> Spool { Spool(in: path, environment) }

  /// For an erasure. Work that is using a file here fails, and can be done again.
  package func removeAll() throws {
    try environment.files.removeDurably(environment.files.list(path))
  }

  /// Removes what killed processes have left. A file under a day old may belong to a reader, such
  /// as one that is writing evidence.
  func removeLeftovers() throws {
    let files = environment.files
    let yesterday = environment.now().adding(days: -1)
    try files.makeFolder(path, isPrivate: true)
    for file in try files.list(path) {
      guard let modified = try files.status(of: file)?.modified, modified < yesterday else {
        continue
      }
      try? files.removeTree(file)
    }
  }
}
