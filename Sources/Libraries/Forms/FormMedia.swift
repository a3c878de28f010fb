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

  /// No path is ever made of a form's words. Windows and sticks do not keep the case of a name.
  func contents(named wanted: String, savedIn encoding: String?) throws -> Bytes? {
    let name = wanted.split(separator: "/").last.map(String.init) ?? wanted
    let file = files.first { $0.name == name } ?? files.first { $0.name.matchKey == name.matchKey }
    guard let bytes = try file?.read() else { return nil }
    guard ["csv", "geojson"].contains(Path(name).fileExtension) else { return bytes }
    let text = try locatingErrors(in: name) { try bytes.savedText(in: encoding) }
    // A list in UTF-8 keeps its bytes, so that adding a published form again changes nothing.
    return encoding == nil ? bytes : text
  }
}
