import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// A package's files, read once from a folder, a zip or a tar. No name in it is ever given to a file.
struct BagContents {
  /// By their names within the bag, in lower case, since FAT may have changed it.
  let files: BagIndex
  /// What a Mac or Windows has left behind.
  private(set) var desktopFiles: [String] = []
  private static let maxExpansion = 50
  /// A small archive may expand this much, whatever its ratio.
  private static let freeExpansionBytes = 32 << 20
  private let keepsPhotos: Bool
  private let environment: Environment
  private var bytesRead = 0
  private var maxBytes = Int.max

  /// - Parameter keepingPhotos: For showing them. Verifying needs only their hashes.
  init(_ path: Path, keepingPhotos: Bool = false, _ environment: Environment) throws {
    keepsPhotos = keepingPhotos
    self.environment = environment
    files = try BagIndex()
    if environment.files.isFolder(path) {
      try read(folder: path, as: "")
    } else {
      try read(archive: environment.files.open(path))
    }
    guard try files.findRoot(holding: BagName.declaration) else {
      throw Self.refusal(tr("It has no \(BagName.declaration), so it is not an evidence package."))
    }
  }

  private mutating func read(folder: Path, as prefix: String) throws {
    for path in try environment.files.list(folder) {
      let name = prefix + path.name
      if isLitter(name) { continue }
      switch try environment.files.status(of: path, followingLinks: false)?.kind {
      case .folder: try read(folder: path, as: name + "/")
      case .file:
        try add(name) { [files = environment.files] in try files.open(path).stream(to: $0) }
      default:
        throw Self.refusal(tr("\(name) is a link or a special file, which no package holds."))
      }
    }
  }

  private mutating func read(archive file: any SharedSource) throws {
    maxBytes = Self.maxExpansion * file.size + Self.freeExpansionBytes
    let archive = try ArchiveReader(file, isZip: ArchiveReader.isZip(file))
    let buffer = Buffer(capacity: 1 << 18)
    while let entry = try archive.next() {
      let steps = entry.name.split(whereSeparator: { $0 == "/" || $0 == "\\" }).filter { $0 != "." }
      guard entry.kind != .other, !entry.name.hasPrefix("/"), !steps.contains("..") else {
        throw Self.refusal(tr("\(entry.name) is a link, or leads out of the package."))
      }
      if entry.size > maxBytes - bytesRead { throw Self.tooLarge }
      let name = steps.joined(separator: "/")
      guard entry.kind == .file, !isLitter(name) else { continue }
      try add(name) { sink in
        repeat {
          buffer.count = try archive.read(into: buffer.space)
          try sink(buffer.filled)
        } while buffer.count > 0
      }
    }
  }

  private mutating func isLitter(_ name: String) -> Bool {
    guard name.split(separator: "/").map(String.init).contains(where: DesktopFiles.include) else {
      return false
    }
    desktopFiles.append(name)
    return true
  }

  private mutating func add(_ typed: String, content: (ByteSink) throws -> Void) throws {
    let name = typed.lowercased()
    let hasher = SHA256()
    let isList = [BagName.manifest, BagName.growth, BagName.wholeLedger].contains(
      where: name.hasSuffix)
    let isPhoto = name.contains(BagName.photos)
    let maxKept = (isPhoto ? Limit.photoBytes : isList ? .evidenceListBytes : .pageBytes).maximum
    var isKept = isPhoto ? keepsPhotos : !name.hasSuffix(".html")
    var size = 0
    let isNew = try files.add(name) { keep in
      try content { piece in
        hasher.add(piece)
        size += piece.count
        bytesRead += piece.count
        guard bytesRead <= maxBytes else { throw Self.tooLarge }
        isKept = isKept && size <= maxKept
        if isKept, !piece.isEmpty { try keep(piece) }
        try environment.report(ProgressEvent(tr("Reading the package"), done: bytesRead))
      }
      return (hasher.finish(), isKept)
    }
    guard isNew else {
      throw Self.refusal(tr("It holds \(typed) twice."))
    }
  }

  private static var tooLarge: SatchelError {
    SatchelError(
      .limitExceeded,
      tr(
        "It expands to more than \(maxExpansion) times its size, which no package does. Nothing was unpacked."
      ),
      hint: tr("Ask its depot for another copy."))
  }

  private static func refusal(_ message: String) -> SatchelError {
    SatchelError(
      .evidenceInvalid, message + tr(" Nothing was unpacked."),
      hint: tr("Do not rely on it. Ask its depot for another copy."))
  }
}
