import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Imports the bundles that turn up under some folders, each once for as long as it stays there.
package final class Watcher {
  /// How many looks a bundle that ends too soon gets, in case its copying has only stalled.
  package static let looksAtIncompleteBundle = 30

  private enum Sighting: Equatable {
    /// It has stayed as it is for this many looks.
    case unchanged(looks: Int)
    case dealtWith

    static let new = unchanged(looks: 0)

    var oneLookLater: Self {
      if case .unchanged(let looks) = self { .unchanged(looks: looks + 1) } else { self }
    }
  }

  /// It is replaced when the depot's keys are.
  package var importer: Importer
  private let paths: [Path]
  private let options: ImportOptions
  /// A file whose size or time changes is another `Find`, and so is new again.
  private var sightings: [Medium.Find: Sighting] = [:]
  private let memory = FolderMemory()
  /// What the last look could not get into.
  private var obstacles = Set<Warning>()

  package init(_ importer: Importer, paths: [Path], options: ImportOptions) throws {
    if let absent = paths.first(where: { !importer.environment.files.exists($0) }) {
      throw Medium.missing(absent)
    }
    self.importer = importer
    self.paths = paths
    self.options = options
  }

  /// Call it about once a second. Nil if nothing is ready.
  ///
  /// - Parameter warn: Is told of a folder that cannot be searched, once for as long as that lasts.
  package func look(warn: (Warning) -> Void = { _ in }) throws -> ImportResult? {
    var quiet = importer.environment
    quiet.progress = { _ in }
    let present = try search(quiet, warn: warn)
    sightings = Dictionary(
      uniqueKeysWithValues: present.map { ($0, sightings[$0]?.oneLookLater ?? .new) })

    // A folder is left alone while anything in it is changing, so that a stick gets one import.
    var busy = Set(present.filter { sightings[$0] == .new }.map(\.path.folder))
    var bundles: [(find: Medium.Find, bundle: Medium.Find)] = []
    for find in present {
      guard case .unchanged(let looks) = sightings[find], looks > 0 else { continue }
      guard
        let bundle = Medium.recognise(find, as: [.bundle, .archiveReceipt, .refill], quiet.files)
      else {
        sightings[find] = .dealtWith
        memory.passOver(find)
        continue
      }
      if looks < Self.looksAtIncompleteBundle, !importer.inbox.isComplete(find.path) {
        busy.insert(find.path.folder)
      }
      bundles.append((find, bundle))
    }
    let ready = bundles.filter { !busy.contains($0.find.path.folder) }
    guard !ready.isEmpty else { return nil }
    // Even if the import fails: plugging the stick in again is the way to try again.
    for (find, _) in ready { sightings[find] = .dealtWith }
    let result = try importer.importBundles(found: ready.map(\.bundle), options: options)
    let hasNews =
      !result.files.isEmpty || result.archiveReceipts + result.refilled.files > 0
      || !result.warnings.isEmpty
    return hasNews ? result : nil
  }

  private func search(_ environment: Environment, warn: (Warning) -> Void) throws -> [Medium.Find] {
    memory.startSearch()
    var met: [Warning] = []
    var finds: [Medium.Find] = []
    var seen = Set<Path>()
    for root in paths where environment.files.exists(root) {
      do {
        let found = try Medium.walk([root], environment, memory: memory) { met.append($0) }
        finds += found.filter { seen.insert($0.path.absolute).inserted }
      } catch let error as SatchelError where error.code != .cancelled {
        met.append(Warning(error))
      }
    }
    for warning in met where !obstacles.contains(warning) { warn(warning) }
    obstacles = Set(met)
    return finds
  }
}
