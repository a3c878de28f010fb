import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Imports the bundles that turn up under some folders, each once for as long as it stays there.
package final class Watcher {
  /// How many looks a bundle that ends too soon gets, in case its copying has only stalled.
  package static let looksAtIncompleteBundle = 30

  private let depot: DepotEngine
  private let paths: [Path]
  private let options: ImportOptions
  /// For each file, how many looks have found it unchanged, or nil once it has been dealt with.
  private var files: [Medium.Find: Int?] = [:]
  /// What the last look could not get into.
  private var obstacles = Set<Warning>()

  package init(_ depot: DepotEngine, paths: [Path], options: ImportOptions) throws {
    if let absent = paths.first(where: { !depot.environment.files.exists($0) }) {
      throw Medium.missing(absent)
    }
    self.depot = depot
    self.paths = paths
    self.options = options
  }

  /// Call it about once a second. Nil if nothing is ready.
  ///
  /// - Parameter warn: Is told of a folder that cannot be searched, once for as long as that lasts.
  package func look(warn: (Warning) -> Void = { _ in }) throws -> ImportResult? {
    var quiet = depot.environment
    quiet.progress = { _ in }
    let present = try search(quiet, warn: warn)
    files = Dictionary(
      uniqueKeysWithValues: present.map { ($0, files[$0].map { $0.map { $0 + 1 } } ?? 0) })
    // A folder is left alone while anything in it is changing, so that a stick gets one import.
    var busy = Set(present.filter { files[$0] == 0 }.map(\.path.folder))
    var bundles: [(find: Medium.Find, bundle: Medium.Find)] = []
    for find in present {
      guard case let looks?? = files[find], looks > 0 else { continue }
      guard let bundle = Medium.recognise(find, as: [.bundle], quiet.files) else {
        files[find] = .some(nil)
        continue
      }
      let isComplete = (try? quiet.files.open(find.path)).map {
        InboundFile.isComplete($0, key: .identity(depot.keys.identity))
      }
      if isComplete == false, looks < Self.looksAtIncompleteBundle { busy.insert(find.path.folder) }
      bundles.append((find, bundle))
    }
    let ready = bundles.filter { !busy.contains($0.find.path.folder) }
    guard !ready.isEmpty else { return nil }
    // Even if the import fails: plugging the stick in again is the way to try again.
    for (find, _) in ready { files[find] = .some(nil) }
    let result = try depot.importing(options) { try $0.run(over: ready.map(\.bundle)) }
    return result.files.isEmpty ? nil : result
  }

  private func search(_ environment: Environment, warn: (Warning) -> Void) throws -> [Medium.Find] {
    var met: [Warning] = []
    var finds: [Medium.Find] = []
    var seen = Set<Path>()
    for root in paths where environment.files.exists(root) {
      do {
        let found = try Medium.walk([root], environment) { met.append($0) }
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
