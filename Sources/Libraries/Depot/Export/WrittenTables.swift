import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Remembers what each export wrote, so that a later one replaces only that.
package struct WrittenTables {
  private let path: Path
  private let files: any FileSystem

  package init(inStore folder: Path, _ files: any FileSystem) {
    path = folder / "tables.sqlite"
    self.files = files
  }

  /// Writes one file, whole or not at all.
  ///
  /// - Parameter mayReplace: Whether a person has agreed to replace what may be somebody's work.
  package func write(
    _ target: Path, mayReplace: Bool, _ environment: Environment, content: (ByteSink) throws -> Void
  ) throws {
    try checkPlace(target, mayReplace: mayReplace)
    try environment.staging(in: target.folder) { staging in
      let staged = try staging.write(content: content)
      let hash = try Digest(reading: files.open(staged))
      try files.replaceDurably(target, with: staged)
      note([(target, hash)])
    }
  }

  func checkPlace(_ target: Path, mayReplace: Bool) throws {
    guard files.isFolder(target.folder) else { throw Medium.missing(target.folder) }
    guard !files.exists(target) || !Store.holds(target, files) else {
      throw SatchelError(
        .alreadyExists, tr("\(target) is in a store, so it was not replaced."),
        hint: tr("Write the table somewhere else."))
    }
    if !mayReplace { try checkReplaceable([target]) }
  }

  /// Fails unless each is absent, is empty, or is just as an export from this store left it.
  func checkReplaceable(_ targets: [Path]) throws {
    let foreign = try targets.filter { target in
      guard let status = try files.status(of: target), status.kind != .file || status.size > 0
      else { return false }
      guard status.kind == .file,
        let written = try? open().read({ try $0.value(key(of: target)) as String? })
      else {
        return true
      }
      return try Digest(reading: files.open(target)).description != written
    }
    guard foreign.isEmpty else { throw Self.wouldDestroy(foreign) }
  }

  /// Where the store cannot be written to, the next export only has to ask.
  func note(_ written: [(path: Path, hash: Digest)]) {
    try? open().write { sql in
      for (target, hash) in written { try sql.set(key(of: target), to: hash.description) }
    }
  }

  static func wouldDestroy(_ targets: [Path]) -> SatchelError {
    let names = targets.map(\.description).joined(separator: ", ").abridged(to: 1000)
    return SatchelError(
      .confirmationNeeded,
      tr(
        "This would replace \(names), which may hold somebody's work: it is not as an export left it."
      ),
      remedy: .confirm)
  }

  private func open() throws -> CacheDatabase {
    try CacheDatabase(path, edition: "1", schema: "", files)
  }

  /// A file's name can be a person's, so only a hash of it is kept.
  private func key(of target: Path) -> String {
    Digest(of: Bytes(target.absolute.description)).description
  }
}
