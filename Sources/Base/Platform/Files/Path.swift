import SatchelCore

/// A file's path. It holds bytes, since a name on a stick need not be UTF-8.
package struct Path: Hashable, Comparable, Sendable, CustomStringConvertible, JSONRepresentable {
  private let bytes: Bytes

  package init(_ text: String) { self.init(bytes: Bytes(text)) }

  package init(bytes: Bytes) {
    var bytes = bytes
    while bytes.count > 1, bytes.last == .slash { bytes.removeLast() }
    self.bytes = bytes
  }

  package var description: String { bytes.text }
  package var json: JSONValue { .string(description) }
  package var name: String { Bytes(bytes[nameStart...]).text }

  /// In lower case, without its dot.
  package var fileExtension: String {
    let name = bytes[nameStart...]
    return name.lastIndex(of: .dot).map { Bytes(name[($0 + 1)...]).text.lowercased() } ?? ""
  }

  package var withoutExtension: Path {
    Path(
      bytes: Bytes(
        bytes[..<(bytes[nameStart...].dropFirst().lastIndex(of: .dot) ?? bytes.endIndex)]))
  }

  package var folder: Path { nameStart == 0 ? Path(".") : Path(bytes: Bytes(bytes[..<nameStart])) }

  package var absolute: Path {
    guard bytes.first != .slash, let current = System.currentFolder else { return self }
    let steps = bytes.split(separator: .slash).filter { $0 != [.dot] }
    return steps.reduce(current) { $0.appending(Bytes($1)) }
  }

  /// This folder and those above it, reached by `..` so that links are followed as the system does.
  package var selfAndAncestors: some Sequence<Path> {
    let deepest = 64
    return sequence(first: self) { $0 / ".." }.prefix(deepest)
  }

  package static func / (folder: Path, name: String) -> Path { folder.appending(Bytes(name)) }

  /// The same path with more at the end of its name.
  package static func + (path: Path, suffix: String) -> Path {
    Path(bytes: path.bytes + Bytes(suffix))
  }

  package static func < (left: Path, right: Path) -> Bool {
    left.bytes.lexicographicallyPrecedes(right.bytes)
  }

  /// A path that a file in this folder gave: either absolute, or relative to the folder.
  package func resolving(_ other: String) -> Path {
    other.utf8.first == .slash ? Path(other) : self / other
  }

  /// The way from `folder` to here, such as `../photos`.
  package func relative(to folder: Path) -> String {
    func steps(_ path: Path) -> [String] {
      path.absolute.bytes.split(separator: .slash).map { Bytes($0).text }.reduce([]) {
        $1 == "." ? $0 : $1 == ".." ? $0.dropLast() : $0 + [$1]
      }
    }
    let from = steps(folder)
    let to = steps(self)
    let shared = zip(from, to).prefix(while: ==).count
    let way = from.dropFirst(shared).map { _ in ".." } + to.dropFirst(shared)
    return way.isEmpty ? "." : way.joined(separator: "/")
  }

  func appending(_ name: Bytes) -> Path {
    Path(bytes: bytes + (bytes.last == .slash ? [] : [.slash]) + name)
  }

  /// A path with a zero byte in it names no file.
  package var cString: [CChar] {
    bytes.contains(0) ? [0] : bytes.map(CChar.init(bitPattern:)) + [0]
  }

  private var nameStart: Int { bytes.lastIndex(of: .slash).map { $0 + 1 } ?? 0 }
}

extension UInt8 {
  static let slash = UInt8(ascii: "/")
  static let dot = UInt8(ascii: ".")
}
