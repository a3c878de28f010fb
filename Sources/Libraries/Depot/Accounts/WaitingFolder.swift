import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// The files of waiting bundles, in a store or a backup.
struct WaitingFolder {
  private let folder: Path
  private let environment: Environment
  private var files: any FileSystem { environment.files }

  init(inStore store: Path, _ environment: Environment) {
    folder = store / "waiting"
    self.environment = environment
  }

  func path(of bundle: WaitingBundle) -> Path {
    folder / Medium.name(of: .bundle, sha256: bundle.fileHash)
  }

  func contains(_ bundle: WaitingBundle) -> Bool { files.exists(path(of: bundle)) }

  func remove(_ bundle: WaitingBundle) throws { try files.remove(path(of: bundle)) }

  func removeAll(except bundles: [WaitingBundle]) throws {
    guard files.isFolder(folder) else { return }
    let kept = Set(bundles.map(path))
    try files.removeDurably(files.list(folder).filter { !kept.contains($0) })
  }

  func save(_ content: any ByteSource, as bundle: WaitingBundle) throws {
    try files.makeFolders(folder, isPrivate: true)
    try environment.writeWhole(path(of: bundle), replacing: true, isPrivate: true) {
      try content.stream(to: $0)
    }
  }

  /// Copies those that `destination` lacks whole, and returns why any could not be.
  func copy(_ bundles: [WaitingBundle], to destination: WaitingFolder) throws -> [FieldFault] {
    var faults: [FieldFault] = []
    for bundle in bundles where try destination.damage(to: bundle) != nil {
      if let damage = try damage(to: bundle) {
        faults.append(FieldFault(tr("waiting bundle \(path(of: bundle).name)"), damage))
      } else {
        try destination.save(files.open(path(of: bundle)), as: bundle)
      }
    }
    return faults
  }

  /// Why its file is not what its name promises, or nil if it is.
  private func damage(to bundle: WaitingBundle) throws -> String? {
    do {
      return try Medium.matchesName(path(of: bundle), environment) == false
        ? tr("it is damaged or unreadable") : nil
    } catch let error as SatchelError where error.code != .cancelled {
      return error.message
    }
  }
}
