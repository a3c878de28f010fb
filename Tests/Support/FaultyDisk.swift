import Foundation
import SatchelCore
import SatchelStorage
import Synchronization

/// The real disk, with one step made to fail. It knows what has been flushed, so that it can
/// drop the rest as a power cut would.
final class FaultyDisk: FileSystem {
  enum Fault: CaseIterable, Sendable {
    /// One step fails for lack of room, and the program goes on.
    case refusal
    /// Nothing from this step on happens at all.
    case powerCut
  }

  private struct State {
    var steps = 0
    var unflushedContent = Set<Path>()
    /// New names whose folders have not been flushed.
    var unflushedNames = Set<Path>()
  }

  private let fault: Fault
  private let failingStep: Int
  private let unreadable: (fileExtension: String, range: Range<Int>)?
  private let freeBytes: Int?
  private let corruptsReadBack: Bool
  private let state = Mutex(State())

  init(
    _ fault: Fault = .refusal, atStep step: Int = .max, unreadable: (String, Range<Int>)? = nil,
    freeBytes: Int? = nil, corruptsReadBack: Bool = false
  ) {
    (self.fault, failingStep, self.unreadable) = (fault, step, unreadable)
    (self.freeBytes, self.corruptsReadBack) = (freeBytes, corruptsReadBack)
  }

  var hasFailed: Bool { state.withLock { $0.steps > failingStep } }

  func dropUnflushed() throws {
    let (content, names) = state.withLock { ($0.unflushedContent, $0.unflushedNames) }
    for path in content where disk.exists(path) {
      try path.edit { $0.removeLast($0.count - $0.count / 2) }
    }
    for path in names.sorted().reversed() where disk.exists(path) { try disk.removeTree(path) }
  }

  private func step(_ body: () throws -> Void, then note: (inout State) -> Void = { _ in }) throws {
    let number = state.withLock { state in
      defer { state.steps += 1 }
      return state.steps
    }
    guard number < failingStep || (number > failingStep && fault == .refusal) else {
      throw SatchelError(
        fault == .refusal ? .diskFull : .ioError, "Step \(number) failed on purpose.",
        hint: "Try again.")
    }
    try body()
    state.withLock { note(&$0) }
  }

  func status(of path: Path, followingLinks: Bool) throws -> FileStatus? {
    try disk.status(of: path, followingLinks: followingLinks)
  }
  func list(_ folder: Path) throws -> [Path] { try disk.list(folder) }
  func freeBytes(at path: Path) throws -> Int { try freeBytes ?? disk.freeBytes(at: path) }
  func remove(_ path: Path) throws { try step { try disk.remove(path) } }
  func commit(_ body: () throws -> Void) throws { try step(body) }

  func open(_ path: Path, bypassingCache: Bool) throws -> any SharedSource {
    if bypassingCache, corruptsReadBack { return MemorySource(try path.bytes.reversed()) }
    let file = try disk.open(path, bypassingCache: bypassingCache)
    guard let unreadable, path.fileExtension == unreadable.fileExtension else { return file }
    return BadSectors(file: file, range: unreadable.range)
  }

  func create(_ path: Path, isPrivate: Bool) throws -> any FileWriter {
    try step {
    } then: {
      $0.unflushedNames.insert(path)
    }
    return Writer(self, path, try disk.create(path, isPrivate: isPrivate))
  }

  func makeFolder(_ path: Path, isPrivate: Bool) throws {
    guard !disk.isFolder(path) else { return }
    try step {
      try disk.makeFolder(path, isPrivate: isPrivate)
    } then: {
      $0.unflushedNames.insert(path)
    }
  }

  func flush(_ paths: [Path]) throws {
    try step {
      try disk.flush(paths)
    } then: { state in
      state.unflushedContent.subtract(paths)
      state.unflushedNames = state.unflushedNames.filter { !paths.contains($0.folder) }
    }
  }

  func rename(_ path: Path, to newPath: Path, replacing: Bool) throws {
    let isNew = !disk.exists(newPath)
    try step {
      try disk.rename(path, to: newPath, replacing: replacing)
    } then: { state in
      if state.unflushedContent.remove(path) != nil { state.unflushedContent.insert(newPath) }
      if isNew { state.unflushedNames.insert(newPath) }
    }
  }

  private final class Writer: FileWriter {
    private let (owner, path, real): (FaultyDisk, Path, any FileWriter)

    init(_ owner: FaultyDisk, _ path: Path, _ real: any FileWriter) {
      (self.owner, self.path, self.real) = (owner, path, real)
    }

    func write(_ bytes: UnsafeRawBufferPointer) throws {
      try owner.step {
        try real.write(bytes)
      } then: {
        $0.unflushedContent.insert(path)
      }
    }

    func close(flushing: Bool) throws {
      try owner.step {
        try real.close(flushing: flushing)
      } then: {
        if flushing { $0.unflushedContent.remove(path) }
      }
    }
  }

  private struct BadSectors: SharedSource {
    let file: any SharedSource
    let range: Range<Int>

    var size: Int { file.size }

    func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
      guard !range.overlaps(offset..<offset + buffer.count) else {
        throw SatchelError(.ioError, "Input/output error.", hint: "")
      }
      return try file.read(into: buffer, at: offset)
    }
  }
}
