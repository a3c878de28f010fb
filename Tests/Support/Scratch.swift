import Foundation
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

let projectFolder = Path(#filePath).folder.folder.folder
let disk = LocalFileSystem()

/// A folder that is removed with its owner.
final class Scratch: Sendable {
  let path: Path

  /// - Parameter inMemory: For tests that flush thousands of times and do not depend on the disk.
  init(inMemory: Bool = false) throws {
    let parent = inMemory && disk.isFolder(Path("/dev/shm")) ? "/dev/shm" : NSTemporaryDirectory()
    path = Path(parent) / "satchel-test-\(UUID())"
    try disk.makeFolders(path)
  }

  deinit { try? disk.removeTree(path) }

  func folder(_ name: String) throws -> Path {
    try disk.makeFolders(path / name)
    return path / name
  }

  @discardableResult
  func file(_ name: String, _ content: Bytes) throws -> Path {
    try disk.makeFolders((path / name).folder)
    return try (path / name).put(content)
  }

  @discardableResult
  func file(_ name: String, _ text: String) throws -> Path { try file(name, Bytes(text)) }
}

extension Path {
  var bytes: Bytes { get throws { try Bytes(Data(contentsOf: URL(fileURLWithPath: description))) } }

  @discardableResult
  func put(_ content: Bytes) throws -> Path {
    try Data(content).write(to: URL(fileURLWithPath: description))
    return self
  }

  func edit(_ change: (inout Bytes) throws -> Void) throws {
    var content = try bytes
    try change(&content)
    try put(content)
  }

  func zero(_ range: Range<Int>) throws {
    try edit { $0.replaceSubrange(range, with: Bytes(repeating: 0, count: range.count)) }
  }

  /// Every file below this folder, with the given extension if there is one.
  func files(_ fileExtension: String? = nil) throws -> [Path] {
    try disk.list(self).flatMap { path -> [Path] in
      let kind = try disk.status(of: path, followingLinks: false)?.kind
      return kind == .folder
        ? try path.files(fileExtension)
        : kind == .file && path.fileExtension == fileExtension ?? path.fileExtension ? [path] : []
    }
  }

  /// Copies a file or a folder, replacing what is there.
  @discardableResult
  func copy(to destination: Path) throws -> Path {
    try disk.removeTree(destination)
    try disk.makeFolders(destination.folder)
    try FileManager.default.copyItem(atPath: description, toPath: destination.description)
    return destination
  }

  /// The files below this folder in which the bytes can be read.
  func filesContaining(_ needle: Bytes) throws -> [Path] {
    try files().filter { try Data($0.bytes).range(of: Data(needle)) != nil }
  }
}

/// The public test files, which are not part of the project.
enum PublicData {
  static let folder = projectFolder.folder / "shared/data"

  /// Under CI a missing folder fails the test instead of skipping it.
  static let isNeeded = ConditionTrait.enabled(
    if: disk.isFolder(folder) || ProcessInfo.processInfo.environment["CI"] == "true",
    "the public test files are not in ../shared/data")
}

extension Trait where Self == Comment {
  /// Names the rule in docs/rules.md that a test would fail without.
  static func rule(_ label: String) -> Comment { "Rule \(label)" }
}

/// The failure of `body`, or nil if it succeeds.
func failure<Value>(of body: () throws -> Value) -> SatchelError? {
  do { _ = try body() } catch { return SatchelError(error) }
  return nil
}

func rejection<Value>(of body: () async throws -> Value) async -> SatchelError? {
  do { _ = try await body() } catch { return SatchelError(error) }
  return nil
}

/// In Swift 6.0, `#require` cannot await.
func required<Value>(_ value: Value?, at source: SourceLocation = #_sourceLocation) throws -> Value
{
  try #require(value, sourceLocation: source)
}

func json(_ text: String) throws -> JSONValue { try JSONValue(parsing: Bytes(text)) }
