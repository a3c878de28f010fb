import Foundation
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Synchronization

/// The real disk, with one step made to fail. It knows what has been flushed, so that it can undo
/// the rest as a power cut would, taking the worse of what POSIX allows and what FAT does.
final class FaultyDisk: FileSystem {
  enum Fault: CaseIterable, Sendable {
    /// One step fails for lack of room, and the program goes on.
    case refusal
    /// Nothing from this step on happens at all.
    case powerCut
  }

  private let fault: Fault
  private let failingStep: Int
  private let unreadable: (fileExtension: String, range: Range<Int>)?
  private let freeBytes: Int?
  private let corruptsReadBack: Bool
  private let steps = Mutex(0)
  private let unflushed = Mutex(UnflushedChanges())

  init(
    _ fault: Fault = .refusal, atStep step: Int = .max, unreadable: (String, Range<Int>)? = nil,
    corruptsReadBack: Bool = false, freeBytes: Int? = nil
  ) {
    self.fault = fault
    failingStep = step
    self.unreadable = unreadable
    self.freeBytes = freeBytes
    self.corruptsReadBack = corruptsReadBack
  }

  var hasFailed: Bool { steps.withLock { $0 > failingStep } }

  func dropUnflushed() throws { try unflushed.withLock { try $0.undo() } }

  private func step(_ body: (inout UnflushedChanges) throws -> Void) throws {
    let number = steps.withLock { steps in
      defer { steps += 1 }
      return steps
    }
    guard number < failingStep || (number > failingStep && fault == .refusal) else {
      throw SatchelError(
        fault == .refusal ? .diskFull : .ioError, "Step \(number) failed on purpose.",
        hint: "Try again.")
    }
    try unflushed.withLock { try body(&$0) }
  }

  func status(of path: Path, followingLinks: Bool) throws -> FileStatus? {
    try disk.status(of: path, followingLinks: followingLinks)
  }

  func list(_ folder: Path) throws -> [Path] { try disk.list(folder) }

  func volume(at path: Path) throws -> Volume {
    var volume = try disk.volume(at: path)
    if fault == .powerCut { volume.kind = .fat }
    volume.freeBytes = freeBytes ?? volume.freeBytes
    return volume
  }

  func remove(_ path: Path) throws { try step { try $0.remove(path) } }
  func commit(_ body: () throws -> Void) throws { try step { _ in try body() } }
  func flush(_ paths: [Path]) throws { try step { for path in paths { $0.flush(path) } } }

  func open(_ path: Path, bypassingCache: Bool) throws -> any SharedSource {
    if bypassingCache, corruptsReadBack { return MemorySource(try path.bytes.reversed()) }
    let range = path.fileExtension == unreadable?.fileExtension ? unreadable?.range : nil
    return Reader(self, path, try disk.open(path, bypassingCache: bypassingCache), badRange: range)
  }

  func create(_ path: Path, isPrivate: Bool) throws -> any FileWriter {
    try step { $0.noteNew(path) }
    return Writer(self, path, try disk.create(path, isPrivate: isPrivate))
  }

  func makeFolder(_ path: Path, isPrivate: Bool) throws {
    guard !disk.isFolder(path) else { return }
    try step {
      try disk.makeFolder(path, isPrivate: isPrivate)
      $0.noteNew(path)
    }
  }

  func rename(_ path: Path, to newPath: Path, replacing: Bool) throws {
    try step { try $0.rename(path, to: newPath, replacing: replacing) }
  }

  private final class Writer: FileWriter {
    private let owner: FaultyDisk
    private let path: Path
    private let real: any FileWriter

    init(_ owner: FaultyDisk, _ path: Path, _ real: any FileWriter) {
      self.owner = owner
      self.path = path
      self.real = real
    }

    func write(_ bytes: UnsafeRawBufferPointer) throws {
      try owner.step { changes in
        try real.write(bytes)
        changes.noteWrite(to: path)
      }
    }

    func close(flushing: Bool) throws {
      try owner.step { changes in
        try real.close(flushing: false)
        if flushing { changes.flush(path) }
      }
    }
  }

  private final class Reader: SharedSource {
    private let owner: FaultyDisk
    private let path: Path
    private let file: any SharedSource
    private let badRange: Range<Int>?

    init(_ owner: FaultyDisk, _ path: Path, _ file: any SharedSource, badRange: Range<Int>?) {
      self.owner = owner
      self.path = path
      self.file = file
      self.badRange = badRange
      owner.unflushed.withLock { $0.openCounts[path, default: 0] += 1 }
    }

    deinit { owner.unflushed.withLock { $0.openCounts[path, default: 0] -= 1 } }

    var size: Int { file.size }

    func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
      guard badRange?.overlaps(offset..<offset + buffer.count) != true else {
        throw SatchelError(.ioError, "Input/output error.", hint: "")
      }
      return try file.read(into: buffer, at: offset)
    }
  }
}
