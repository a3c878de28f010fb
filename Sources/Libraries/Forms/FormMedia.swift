import SatchelCore
import SatchelPlatform

/// The files that a person gave with a form. Only those that the form names are read.
package struct FormMedia {
  package typealias File = (name: String, read: () throws -> Bytes)

  private let files: [File]
  /// Of its CSV lists, which are then published as UTF-8.
  package var encoding: String?

  package init(_ files: [File] = []) { self.files = files }

  package init(in folder: Path, _ disk: any FileSystem) throws {
    guard disk.isFolder(folder) else {
      throw SatchelError(
        .notFound, tr("\(folder) is not a folder."),
        hint: tr("Name the folder that has the form's lists and pictures."))
    }
    files = try disk.list(folder).map { path in
      (path.name, { try disk.read(path, limit: .formFileBytes) })
    }
  }

  /// No path is ever made of a form's words. Windows and sticks do not keep the case of a name.
  func contents(named wanted: String) throws -> Bytes? {
    let name = wanted.split(separator: "/").last.map(String.init) ?? wanted
    let file = files.first { $0.name == name } ?? files.first { $0.name.matchKey == name.matchKey }
    guard let encoding, Self.isTable(name) else { return try file?.read() }
    return try locatingErrors(in: name) { try file?.read().asUTF8(from: encoding) }
  }

  static func isTable(_ name: String) -> Bool { name.lowercased().hasSuffix(".csv") }
}
