import SatchelCore
import SatchelCrypto
import SatchelPlatform

package struct WrittenFile: Sendable {
  package var path: Path
  package let sha256: Digest
  package let size: Int
}

/// Writes one file, and makes sure that the disk itself holds what was written.
///
/// A large file is flushed and read back in stretches, each while the next is being written.
final class CheckedWriter {
  private static let stretchBytes = 32 << 20
  private static let sampleBytes = 4096

  private let check: ReadBackCheck
  private let expectedSize: Int
  private let writer: any FileWriter
  private let hasher = SHA256()
  private var size = 0
  private var checksum: FastChecksum
  private var stretchStart = 0
  private var trailing: BackgroundWork?
  /// The start of each stretch, to be read once more at the end. A stick that claims more room than
  /// it has writes later stretches over earlier ones.
  private var samples: [ReadBackCheck.Stretch] = []

  /// - Parameter folder: The one that an error names.
  init(_ path: Path, shownIn folder: Path, expectedSize: Int, _ environment: Environment) throws {
    self.expectedSize = expectedSize
    check = ReadBackCheck(path: path, folder: folder, environment: environment)
    writer = try environment.files.create(path, isPrivate: false)
    checksum = check.newChecksum()
  }

  func write(_ bytes: UnsafeRawBufferPointer) throws {
    var rest = bytes
    while !rest.isEmpty {
      if size - stretchStart == Self.stretchBytes { try checkStretchMeanwhile() }
      let piece = rest.part(0..<min(rest.count, stretchStart + Self.stretchBytes - size))
      if size == stretchStart { keepSample(of: piece) }
      hasher.add(piece)
      checksum.add(piece)
      try writer.write(piece)
      size += piece.count
      rest = rest.part(piece.count..<rest.count)
    }
    try check.environment.report(ProgressEvent(tr("Writing"), done: size, of: expectedSize))
  }

  func finish(meanwhile: (WrittenFile) throws -> Void) throws -> WrittenFile {
    let file = WrittenFile(path: check.path, sha256: hasher.finish(), size: size)
    let stretches = [endStretch()] + samples.dropLast()
    // From here on, only the errand uses the writer.
    nonisolated(unsafe) let writer = writer
    let closing = BackgroundWork { [check, trailing] in
      try trailing?.wait()
      try writer.close(flushing: true)
      try stretches.forEach(check.confirm)
    }
    let other = Result { try meanwhile(file) }
    try closing.wait()
    try other.get()
    return file
  }

  private func keepSample(of piece: UnsafeRawBufferPointer) {
    let sample = piece.part(0..<min(piece.count, Self.sampleBytes))
    let checksum = check.newChecksum()
    checksum.add(sample)
    samples.append(
      ReadBackCheck.Stretch(range: size..<size + sample.count, checksum: checksum.finish()))
  }

  private func checkStretchMeanwhile() throws {
    let stretch = endStretch()
    try trailing?.wait()
    trailing = BackgroundWork { [check] in
      try check.environment.files.flush([check.path])
      try check.confirm(stretch)
    }
  }

  private func endStretch() -> ReadBackCheck.Stretch {
    defer {
      stretchStart = size
      checksum = check.newChecksum()
    }
    return ReadBackCheck.Stretch(range: stretchStart..<size, checksum: checksum.finish())
  }
}
