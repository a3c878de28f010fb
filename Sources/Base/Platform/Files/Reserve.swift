import SatchelCore

/// A file that only takes up room, and gives it back when the store's disk is full. A store can then
/// still be opened, and a device can still export and clean up, which is how it gets room again.
package struct Reserve {
  /// Enough to open the database and save a draft.
  private static let smallChangeBytes = 256 << 10
  /// Ordinary changes leave this much of it, however often they are tried.
  private static let untouchableBytes = 1 << 20
  /// With less than this free, the WAL cannot grow to its usual size.
  private static let crampedBytes = 64 << 20

  private let path: Path
  private let writeLock: FileLock
  private let environment: Environment

  package init(inStore folder: Path, writeLock: FileLock, _ environment: Environment) {
    self.writeLock = writeLock
    path = folder / "reserve"
    self.environment = environment
  }

  package func lendForSmallChange() {
    if let volume { lend(Self.smallChangeBytes - volume.freeBytes) }
  }

  /// Lends what a change may need, and returns whether the disk is nearly full.
  package func prepareForChange(mayUseAll: Bool) throws -> Bool {
    guard let volume, volume.freeBytes < Self.crampedBytes else { return false }
    let wanted = wantedBytes(on: volume)
    guard mayUseAll || volume.freeBytes + heldBytes >= min(Self.untouchableBytes, wanted / 2) else {
      throw SatchelError.diskFull(path.folder)
    }
    lend((mayUseAll ? wanted : Self.smallChangeBytes) - volume.freeBytes)
    return true
  }

  /// Takes back as much as there is room for, before another program does.
  package func refill() {
    guard let volume, heldBytes < wantedBytes(on: volume) else { return }
    // A writer elsewhere may be using what was lent, and refills it when it closes.
    var withoutWaiting = environment
    withoutWaiting.lockTimeout = .zero
    try? writeLock.holding(withoutWaiting) {
      let size = min(wantedBytes(on: volume), heldBytes + volume.freeBytes)
      let file = try Descriptor(path, for: .updating)
      System.allocate(size, for: file.number)
    }
  }

  private var volume: Volume? { try? environment.files.volume(at: path.folder) }

  private var heldBytes: Int { (try? System.allocatedBytes(of: path)) ?? 0 }

  private func wantedBytes(on volume: Volume) -> Int {
    min(environment.reserveBytes, volume.totalBytes / 16)
  }

  /// If it fails, the change itself will say that the disk is full.
  private func lend(_ bytes: Int) {
    if bytes > 0 { try? System.truncate(path, to: max(0, heldBytes - bytes)) }
  }
}
