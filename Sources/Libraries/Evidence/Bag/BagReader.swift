import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Goes once through the files of a folder, a zip or a tar. No name in it is ever given to a file.
final class BagReader {
  /// A small file, or part of a larger one.
  struct Piece: Sendable {
    let name: String
    let bytes: Bytes
    let isFirst: Bool
    let isLast: Bool
  }

  private struct OpenFile {
    let name: String
    let size: Int
    let read: (UnsafeMutableRawBufferPointer, _ offset: Int) throws -> Int
    var offset = 0
  }

  private static let maxExpansion = 50
  /// A small archive may expand this much, whatever its ratio.
  private static let freeExpansionBytes = 32 << 20
  private static let pieceBytes = 1 << 18
  private static let mostPieces = 200

  /// What a Mac or Windows has left behind.
  private(set) var desktopFiles: [String] = []
  private let files: any FileSystem
  private var archive: ArchiveReader?
  /// The next comes last.
  private var waiting: [(path: Path, name: String)] = []
  private var open: OpenFile?
  private var bytesLeft = Int.max

  init(_ path: Path, _ files: any FileSystem) throws {
    self.files = files
    guard !files.isFolder(path) else {
      try enter(path, as: "")
      return
    }
    let file = try files.open(path)
    bytesLeft = Self.maxExpansion * file.size + Self.freeExpansionBytes
    archive = try ArchiveReader(file, isZip: ArchiveReader.isZip(file))
  }

  /// Nil after the last.
  func nextPieces() throws -> [Piece]? {
    var pieces: [Piece] = []
    var size = 0
    while size < Self.pieceBytes, pieces.count < Self.mostPieces, let piece = try nextPiece() {
      pieces.append(piece)
      size += piece.bytes.count
    }
    return pieces.isEmpty ? nil : pieces
  }

  private func nextPiece() throws -> Piece? {
    guard var file = try open ?? archive.map(nextMember) ?? nextFile() else { return nil }
    // One byte more than it claims to have shows whether it ends there.
    let wanted = file.offset == 0 ? min(max(0, file.size), Self.pieceBytes) + 1 : Self.pieceBytes
    let bytes = try Bytes(unsafeUninitializedCapacity: wanted) { buffer, count in
      let space = UnsafeMutableRawBufferPointer(buffer)
      while count < wanted,
        case let more = try file.read(space.part(count..<wanted), file.offset + count), more > 0
      {
        count += more
      }
    }
    bytesLeft -= bytes.count
    guard bytesLeft >= 0 else { throw Self.tooLarge }
    let piece = Piece(
      name: file.name, bytes: bytes, isFirst: file.offset == 0, isLast: bytes.count < wanted)
    file.offset += bytes.count
    open = piece.isLast ? nil : file
    return piece
  }

  private func enter(_ folder: Path, as prefix: String) throws {
    waiting += try files.list(folder).reversed().map { ($0, prefix + $0.name) }
  }

  private func nextFile() throws -> OpenFile? {
    while let (path, name) = waiting.popLast() {
      guard !DesktopFiles.include(path.name) else {
        desktopFiles.append(name)
        continue
      }
      switch try files.status(of: path, followingLinks: false)?.kind {
      case .folder: try enter(path, as: name + "/")
      case .file:
        let file = try files.open(path)
        return OpenFile(name: name, size: file.size) {
          $1 < file.size ? try file.read(into: $0, at: $1) : 0
        }
      default:
        throw Self.refusal(tr("\(name) is a link or a special file, which no package holds."))
      }
    }
    return nil
  }

  private func nextMember(of archive: ArchiveReader) throws -> OpenFile? {
    while let entry = try archive.next() {
      let steps = entry.name.utf8.split { $0 == UInt8(ascii: "/") || $0 == UInt8(ascii: "\\") }
        .map { String(Substring($0)) }.filter { $0 != "." }
      guard entry.kind != .other, entry.name.utf8.first != UInt8(ascii: "/"), !steps.contains("..")
      else {
        throw Self.refusal(tr("\(entry.name) is a link, or leads out of the package."))
      }
      if entry.size > bytesLeft { throw Self.tooLarge }
      guard entry.kind == .file else { continue }
      let name = steps.joined(separator: "/")
      guard steps.contains(where: DesktopFiles.include) else {
        return OpenFile(name: name, size: entry.size) { buffer, _ in try archive.read(into: buffer)
        }
      }
      desktopFiles.append(name)
    }
    // libarchive must not be asked again after the end.
    self.archive = nil
    return nil
  }

  private static var tooLarge: SatchelError {
    SatchelError(
      .limitExceeded,
      tr(
        "It expands to more than \(maxExpansion) times its size, which no package does. Nothing was unpacked."
      ),
      hint: tr("Ask its depot for another copy."))
  }

  static func refusal(_ message: String) -> SatchelError {
    SatchelError(
      .evidenceInvalid, message + tr(" Nothing was unpacked."),
      hint: tr("Do not rely on it. Ask its depot for another copy."))
  }
}
