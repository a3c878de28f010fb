import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Finds Satchel's files in folders that travel, among whatever else is there (F3).
package enum Medium {
  package static let folderName = "satchel"

  package struct Find: Hashable, Sendable {
    package let path: Path
    let status: FileStatus
    /// The path that the search was given.
    package let root: Path
    /// Its extension, or a person, says that it is of the kind that was looked for. So if it is
    /// not, that is worth reporting.
    package fileprivate(set) var isClaimed = false

    package var size: Int { status.size }

    /// The stick that it is on, as far as that can be told.
    package var medium: Path {
      path.folder.name.lowercased() == folderName && path != root ? path.folder.folder : root
    }
  }

  private static let hashDigits = 20

  /// Every file under `roots` that is named as one of `kinds` or, renamed, is an age file.
  package static func find(
    _ kinds: [FileKind], under roots: [Path], _ environment: Environment, warn: (Warning) -> Void
  ) throws -> [Find] {
    try walk(roots, environment, warn: warn).compactMap {
      recognise($0, as: kinds, environment.files)
    }
  }

  /// Every file under `roots` but those that a desktop leaves. None is opened.
  package static func walk(
    _ roots: [Path], _ environment: Environment, memory: FolderMemory = FolderMemory(),
    warn: (Warning) -> Void
  ) throws -> [Find] {
    let files = environment.files
    var finds: [Find] = []
    var seen = Set<FileStatus.Identity>()
    var seenPaths = Set<Path>()
    for root in roots {
      guard let status = try files.status(of: root) else { throw missing(root) }
      var waiting = [(root, status)]
      while let (path, status) = waiting.popLast() {
        try environment.report(ProgressEvent(tr("Searching \(root)")))
        guard seenPaths.insert(path.absolute).inserted else { continue }
        if status.kind == .file {
          finds.append(Find(path: path, status: status, root: root))
        }
        // Links are not followed below a root, but a damaged FAT can hold a loop all the same.
        guard status.kind == .folder,
          status.identity.inode == 0 || seen.insert(status.identity).inserted
        else { continue }
        do {
          let paths = try memory.paths(in: path, status, files) { try list(path, files) }
          waiting += statuses(of: paths, files, warn: warn).reversed()
        } catch {
          if path == root { throw error }
          if path.name != DesktopFiles.lostAndFound { warn(Warning(SatchelError(error))) }
        }
      }
    }
    return finds
  }

  package static func recognise(_ find: Find, as kinds: [FileKind], _ files: any FileSystem)
    -> Find?
  {
    var find = find
    find.isClaimed =
      find.path == find.root || kinds.map(\.fileExtension).contains(find.path.fileExtension)
    let isOtherKind = FileKind.allCases.map(\.fileExtension).contains(find.path.fileExtension)
    return find.isClaimed
      || (!isOtherKind && (try? AgeReader.recognises(files.open(find.path))) == true) ? find : nil
  }

  /// Such as `bundle-`, then the start of the file's SHA-256. It tells a thief nothing.
  package static func name(of kind: FileKind, sha256: Digest) -> String {
    "\(kind.rawValue)-\(sha256.description.prefix(hashDigits)).\(kind.fileExtension)"
  }

  /// The start of the SHA-256 that a file's name promises, unless it was renamed.
  package static func promisedHash(of path: Path) -> String? {
    let stem = path.name.lowercased().dropLast(path.fileExtension.count + 1)
    let digits = String(stem.suffix(hashDigits))
    return stem.dropLast(hashDigits).hasSuffix("-") && Hex.decode(digits)?.count == hashDigits / 2
      ? digits : nil
  }

  /// Whether a file is what its name promises, or nil if it promises nothing.
  package static func matchesName(_ path: Path, _ environment: Environment) throws -> Bool? {
    guard let promised = promisedHash(of: path) else { return nil }
    do { return try environment.readBack(path).description.hasPrefix(promised) } catch let error
      as SatchelError where error.code == .ioError
    {
      return false
    }
  }

  /// Removes bundles or receipts with their parity, which goes first so that it is never orphaned.
  /// A medium that is read-only is simply not tidied. With no warning, it is safe to unplug.
  package static func remove(_ paths: [Path], _ files: any FileSystem) -> [Warning] {
    Dictionary(grouping: paths, by: \.folder).sorted { $0.key < $1.key }.compactMap { _, paths in
      do {
        try files.removeDurably(paths.map { $0 + ".parity" })
        try files.removeDurably(paths)
        return nil
      } catch {
        let error = SatchelError(error)
        return error.code == .notPermitted ? nil : notFlushed(error)
      }
    }
  }

  static func notFlushed(_ error: SatchelError) -> Warning {
    Warning(
      .notFlushed,
      tr(
        "\(error.message) The stick may be failing. Eject it before you unplug it, and test it before it travels."
      )
    )
  }

  package static func missing(_ path: Path) -> SatchelError {
    SatchelError(
      .mediumMissing, tr("\(path) is not there. Nothing was changed."),
      hint: tr("Plug the stick or disk in, and check the path at which it appears."))
  }

  private static func list(_ folder: Path, _ files: any FileSystem) throws -> [Path] {
    // A store is no medium, even where a search of a whole disk comes by one.
    guard !Store.isStore(folder, files) else { return [] }
    return try files.list(folder).filter {
      !DesktopFiles.include($0.name) && $0.fileExtension != "tmp"
    }
  }

  private static func statuses(of paths: [Path], _ files: any FileSystem, warn: (Warning) -> Void)
    -> [(Path, FileStatus)]
  {
    var firstFailure: (any Error)?
    let children: [(Path, FileStatus)] = paths.compactMap { path in
      do { return try files.status(of: path, followingLinks: false).map { (path, $0) } } catch {
        firstFailure = firstFailure ?? error
        return nil
      }
    }
    if let firstFailure { warn(Warning(SatchelError(firstFailure))) }
    return children
  }
}
