import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Compares stretches of a file, as the disk itself holds them, with what was written.
struct ReadBackCheck: Sendable {
  struct Stretch: Sendable {
    /// It starts on a page.
    let range: Range<Int>
    let checksum: Bytes
  }

  let path: Path
  /// The one that an error names.
  let folder: Path
  let environment: Environment
  let key = FastChecksum.newKey()

  func newChecksum() -> FastChecksum { FastChecksum(key: key) }

  /// The stretch must have been flushed.
  func confirm(_ stretch: Stretch) throws {
    var quiet = environment
    quiet.progress = { _ in }
    let found = newChecksum()
    try quiet.readBack(path, range: stretch.range, to: found.add)
    guard found.finish() == stretch.checksum else {
      throw SatchelError(
        .fileDamaged,
        tr(
          "A file in \(folder) did not read back as written, so it was not saved. No work is lost."),
        hint: tr("This stick may be failing. Try another one."))
    }
  }
}
