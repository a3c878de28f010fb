import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelStorage

/// The files in a phone's folder, or in a zip of it. They are only ever read.
struct PhoneFiles: Sendable {
  /// The files in each folder. Hidden ones, litter and links are left out.
  private(set) var folders: [Path: [Path]] = [:]
  private(set) var isZip = false
  private let files: any FileSystem
  private var unpacked: any SharedSource = MemorySource([])
  private var places: [Path: Range<Int>] = [:]
  private var count = 0

  init(at path: Path, spools: PhoneSpools, _ environment: Environment) throws {
    files = environment.files
    guard !files.isFolder(path) else {
      try walk(path.absolute, environment)
      return
    }
    let zip = try files.open(path)
    guard ArchiveReader.isZip(zip) else {
      throw SatchelError.invalid(
        tr("\(path) is neither a folder nor a zip."),
        hint: tr("Name the phone's whole folder, so that the photos come too."))
    }
    isZip = true
    try locatingErrors(in: "\(path)") {
      try list(zip, as: path)
      try unpack(zip, as: path, through: spools.make(), environment)
    }
  }

  func has(_ path: Path) -> Bool { isZip ? places[path] != nil : files.exists(path) }

  func open(_ path: Path) throws -> any ByteSource {
    try places[path].map { SourceSlice(of: unpacked, $0) } ?? files.open(path)
  }

  /// The XML that a phone would send, if the folder is that of a filled-in form.
  func submission(in folder: Path) -> Path? {
    let documents = (folders[folder] ?? []).filter { $0.fileExtension == "xml" }
    if let sent = documents.first(where: { $0.name == "submission.xml" }) { return sent }
    // Briefcase keeps a blank form in a folder of its own name.
    guard folder.folder.name != "forms" else { return nil }
    let isRenamed = folder.folder.name == "instances" && documents.count == 1
    return documents.first { isRenamed || $0.name == folder.name + ".xml" }
  }

  private static func isWanted(_ name: String) -> Bool {
    !name.hasPrefix(".") && !DesktopFiles.include(name)
  }

  private mutating func walk(_ root: Path, _ environment: Environment) throws {
    var waiting = [root]
    while let folder = waiting.popLast() {
      try environment.report(
        ProgressEvent(tr("Looking for submissions"), done: count, countsBytes: false))
      var found: [Path] = []
      for path in try files.list(folder)
      where Self.isWanted(path.name) && path.name != DesktopFiles.lostAndFound {
        count += 1
        try Limit.phoneEntries.check(count)
        switch try files.status(of: path, followingLinks: false)?.kind {
        case .file: found.append(path)
        case .folder: waiting.append(path)
        default: break
        }
      }
      folders[folder] = found
    }
  }

  /// Windows' own zips can have backslashes between folders.
  private static func path(of entry: ArchiveReader.Entry, in zip: Path) -> Path? {
    let steps = entry.name.split(whereSeparator: "/\\".contains).map(String.init).filter {
      $0 != "."
    }
    return entry.kind == .file && !steps.isEmpty && steps.allSatisfy(isWanted)
      ? steps.reduce(zip, /) : nil
  }

  private mutating func list(_ zip: any ByteSource, as root: Path) throws {
    let reader = try ArchiveReader(zip, isZip: true)
    while let entry = try reader.next() {
      count += 1
      try Limit.phoneEntries.check(count)
      if let path = Self.path(of: entry, in: root) {
        folders[path.folder, default: []].append(path)
      }
    }
  }

  /// A zip can be read only in its own order, so what will be needed waits in a spool.
  private mutating func unpack(
    _ zip: any ByteSource, as root: Path, through spool: any Spooling, _ environment: Environment
  )
    throws
  {
    let wanted = Set(folders.keys.filter { $0.name == "metadata" || submission(in: $0) != nil })
    let reader = try ArchiveReader(zip, isZip: true)
    let buffer = Buffer(capacity: 1 << 18)
    while let entry = try reader.next() {
      guard let path = Self.path(of: entry, in: root), wanted.contains(path.folder) else {
        continue
      }
      let start = spool.size
      while case let count = try reader.read(into: buffer.space), count > 0 {
        try spool.append(UnsafeRawBufferPointer(buffer.space.part(0..<count)))
        try locatingErrors(in: entry.name) { try Limit.photoBytes.check(spool.size - start) }
        try environment.report(
          ProgressEvent(tr("Unpacking"), done: spool.size))
      }
      places[path] = start..<spool.size
    }
    unpacked = try spool.finish()
  }
}
