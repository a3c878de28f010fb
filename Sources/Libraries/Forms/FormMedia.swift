import SatchelCore
import SatchelPlatform

/// The files that a person gave with a form. Only those that the form names are read.
package struct FormMedia {
  package typealias File = (name: String, read: () throws -> Bytes)

  private let files: [File]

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

  /// No path is ever made of a form's words. Windows and sticks do not keep the case of a name, and a
  /// list in CSV can also come as a workbook or with tabs.
  func contents(named wanted: String) throws -> Bytes? {
    let name = wanted.split(separator: "/").last.map(String.init) ?? wanted
    let others =
      Path(name).fileExtension == "csv" ? ["xlsx", "tsv", "txt"].map { name.dropLast(3) + $0 } : []
    let file =
      files.first { $0.name == name }
      ?? ([name] + others.map(String.init)).lazy.compactMap { name in
        files.first { $0.name.matchKey == name.matchKey }
      }.first
    return try file?.read()
  }
}
