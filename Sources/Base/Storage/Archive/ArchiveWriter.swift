internal import CArchive
import SatchelCore
import SatchelPlatform

/// Writes an archive of regular files, through libarchive.
package final class ArchiveWriter {
  package enum Format: Sendable {
    case ustar, zip
    /// ustar, with extensions only where a name or size needs them.
    case tar
  }

  private let handle = archive_write_new()
  private let sink: ByteSink
  private let modified: Int
  private var failure: (any Error)?
  private var isAbandoned = false

  package init(_ format: Format, modified: Timestamp? = nil, sink: @escaping ByteSink) throws {
    self.sink = sink
    // By default the year 2000: it tells nothing, and `tar` does not warn of it as it does of 1970.
    self.modified = modified.map { $0.millisecondsSince1970 / 1000 } ?? 946_684_800
    switch format {
    case .ustar: try check(archive_write_set_format_ustar(handle))
    case .tar: try check(archive_write_set_format_pax_restricted(handle))
    case .zip:
      try check(archive_write_set_format_zip(handle))
      // The default takes three times as long, for a file that is a fifth smaller.
      try check(archive_write_set_options(handle, "zip:compression-level=1"))
    }
    // No blocking: the sink gets the bytes with no copy, and the end is not padded.
    try check(archive_write_set_bytes_per_block(handle, 0))
    try check(archive_write_set_bytes_in_last_block(handle, 1))
    let write:
      @convention(c) (OpaquePointer?, UnsafeMutableRawPointer?, UnsafeRawPointer?, Int) -> Int = {
        _, writer, bytes, count in
        guard let writer else { return -1 }
        return Unmanaged<ArchiveWriter>.fromOpaque(writer)._withUnsafeGuaranteedRef {
          $0.pass(UnsafeRawBufferPointer(start: bytes, count: count))
        }
      }
    try check(
      archive_write_open(handle, Unmanaged.passUnretained(self).toOpaque(), nil, write, nil))
  }

  deinit {
    // Otherwise freeing would finish the archive, and fill an unfinished member with zeros.
    isAbandoned = true
    archive_write_fail(handle)
    archive_write_free(handle)
  }

  /// Starts a member. The caller then writes exactly `size` bytes; only a zip can do without it.
  package func begin(_ name: String, size: Int?) throws {
    let entry = archive_entry_new()
    defer { archive_entry_free(entry) }
    archive_entry_set_pathname(entry, name)
    archive_entry_set_mode(entry, 0o100644)
    archive_entry_set_mtime(entry, modified, 0)
    if let size { archive_entry_set_size(entry, Int64(size)) }
    try check(inUTF8Locale { archive_write_header(handle, entry) })
  }

  /// Whether the zip members that follow are compressed.
  package func setCompression(_ isOn: Bool) throws {
    try check(archive_write_finish_entry(handle))
    try check(
      isOn
        ? archive_write_zip_set_compression_deflate(handle)
        : archive_write_zip_set_compression_store(handle))
  }

  package func write(_ bytes: UnsafeRawBufferPointer) throws {
    guard !bytes.isEmpty, archive_write_data(handle, bytes.baseAddress, bytes.count) != bytes.count
    else { return }
    try check(ARCHIVE_FATAL)
  }

  package func finish() throws { try check(archive_write_close(handle)) }

  private func pass(_ bytes: UnsafeRawBufferPointer) -> Int {
    guard !isAbandoned else { return -1 }
    do { try sink(bytes) } catch { failure = error }
    return failure == nil ? bytes.count : -1
  }

  private func check(_ status: Int32) throws {
    if let failure { throw failure }
    guard status != ARCHIVE_OK else { return }
    let detail = archive_error_string(handle).map(String.init(cString:)) ?? tr("unknown fault")
    throw SatchelError(
      .ioError, tr("Could not write the archive: \(detail)."), hint: tr("Try again."))
  }
}
