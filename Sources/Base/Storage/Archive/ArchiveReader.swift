internal import CArchive
import SatchelCore
import SatchelPlatform

/// Reads the members of a tar or zip archive in order, through libarchive. It writes no file.
package final class ArchiveReader {
  package struct Entry: Sendable {
    package enum Kind: Sendable { case file, folder, other }

    package let name: String
    package let kind: Kind
    package let size: Int
  }

  private let handle = archive_read_new()
  private let source: any ByteSource
  private let buffer: Buffer
  private var offset = 0
  private var failure: (any Error)?

  package init(_ source: any ByteSource, isZip: Bool) throws {
    self.source = source
    buffer = Buffer(capacity: min(source.size + 1, 1 << 18))
    try check(
      isZip
        ? archive_read_support_format_zip_seekable(handle) : archive_read_support_format_tar(handle)
    )
    archive_read_set_callback_data(handle, Unmanaged.passUnretained(self).toOpaque())
    archive_read_set_read_callback(handle) { _, reader, bytes in
      guard
        let reader = reader.map({ Unmanaged<ArchiveReader>.fromOpaque($0).takeUnretainedValue() })
      else { return -1 }
      bytes?.pointee = UnsafeRawPointer(reader.buffer.space.baseAddress)
      return reader.fill()
    }
    archive_read_set_seek_callback(handle) { _, reader, distance, whence in
      reader.map {
        Unmanaged<ArchiveReader>.fromOpaque($0).takeUnretainedValue().seek(distance, from: whence)
      } ?? -1
    }
    try check(archive_read_open1(handle))
  }

  deinit { archive_read_free(handle) }

  package static func isZip(_ source: any ByteSource) -> Bool {
    (try? source.bytes(at: 0, count: 4)) == Bytes("PK\u{3}\u{4}")
  }

  /// Nil at the end. libarchive takes a zeroed header for the end too, so check against a manifest.
  package func next() throws -> Entry? {
    // libarchive spells names in the thread's locale.
    try inUTF8Locale(readHeader)
  }

  private func readHeader() throws -> Entry? {
    var entry: OpaquePointer?
    let status = archive_read_next_header(handle, &entry)
    if status == ARCHIVE_EOF { return nil }
    // A warning is a name that is not valid UTF-8. Retrying after damage would lose a member.
    if status != ARCHIVE_WARN { try check(status) }
    let type = archive_entry_filetype(entry)
    let isLink = archive_entry_hardlink(entry) != nil
    return Entry(
      name: archive_entry_pathname(entry).map(String.init(cString:)) ?? "\u{fffd}",
      kind: isLink ? .other : type == 0o100000 ? .file : type == 0o040000 ? .folder : .other,
      size: Int(archive_entry_size(entry)))
  }

  /// Reads on in the current member, and returns zero at its end.
  package func read(into bytes: UnsafeMutableRawBufferPointer) throws -> Int {
    let count = archive_read_data(handle, bytes.baseAddress, bytes.count)
    if count < 0 { try check(ARCHIVE_FATAL) }
    return count
  }

  private func fill() -> Int {
    do {
      let count = try source.read(into: buffer.space, at: offset)
      offset += count
      return count
    } catch {
      failure = error
      return -1
    }
  }

  private func seek(_ distance: Int64, from whence: Int32) -> Int64 {
    let origin = [0, offset, source.size][Int(whence)]
    offset = min(max(0, origin + Int(distance.clamped)), source.size)
    return Int64(offset)
  }

  private func check(_ status: Int32) throws {
    if let failure { throw failure }
    guard status != ARCHIVE_OK else { return }
    let detail = archive_error_string(handle).map(String.init(cString:)) ?? tr("it is cut off")
    throw SatchelError(
      .fileDamaged, tr("The archive cannot be read: \(detail)."),
      hint: tr("Get another copy of it."))
  }
}

extension Int64 {
  fileprivate var clamped: Int64 { Swift.min(Swift.max(self, -1 << 60), 1 << 60) }
}
