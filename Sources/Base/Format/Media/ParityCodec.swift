import SatchelCore
import SatchelPlatform

/// Makes and uses the repair data in a `.parity` file. It works on ciphertext and needs no key.
///
/// Nothing that it returns is trusted: a repaired file is checked like any other.
package protocol ParityCodec: Sendable {
  /// At most how large the parity for a file of this size is.
  func paritySize(forFileOf size: Int, percent: Int) -> Int

  func writeParity(for file: any SharedSource, sha256: Digest, percent: Int, to sink: ByteSink)
    throws

  /// The size and hash of the file that `parity` was made for, or nil if it cannot be read.
  func subject(of parity: any SharedSource) -> (size: Int, sha256: Digest)?

  /// Whether `parity` passes its own checksums.
  func isWhole(_ parity: any SharedSource) -> Bool

  /// Whether `parity` seems to belong to `file`, judging by a few blocks.
  func resembles(_ file: any SharedSource, parity: any SharedSource) -> Bool

  /// The file with as much mended as can be, or nil if nothing can.
  func repair(_ file: any SharedSource, parity: any SharedSource, spool: Spool) throws -> (
    any SharedSource
  )?
}
