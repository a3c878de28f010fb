import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelStorage

/// Puts the forms, with their media and assignments, into a project of Collect. It removes nothing.
package struct FormPutter {
  private let offers: FormOffers
  private let environment: Environment
  /// The `forms` folder of each phone.
  private let folders: [Path]

  /// Fails unless each path leads to exactly one project.
  init(_ offers: FormOffers, phones paths: [Path], spools: PhoneSpools, _ environment: Environment)
    throws
  {
    self.offers = offers
    self.environment = environment
    let files = environment.files
    folders = try paths.map { path in
      let all =
        files.isFolder(path) ? try PhoneFiles(at: path, spools: spools, environment).folders : [:]
      let found = all.keys.filter { folder in
        folder.name == "forms"
          && ["instances", "metadata"].contains { all[folder.folder / $0] != nil }
      }
      guard found.count == 1 else {
        let projects = found.map { "\($0.folder)" }.sorted().joined(separator: ", ")
        throw SatchelError.invalid(
          tr(
            "\(path) holds \(found.count, "project") of Collect, and forms go into one. Nothing was changed."
          ),
          hint: found.isEmpty
            ? tr("Make a project in the app first, and name the phone's own folder.")
            : tr("Name one of: \(projects)."))
      }
      return found[0]
    }
  }

  /// Returns how many forms each phone now has from this device.
  package func put() throws -> Int {
    let offers = try offers.all()
    for folder in folders {
      for offer in offers { try put(offer, into: folder) }
    }
    return offers.count
  }

  /// The media go first, so that the app never sees a form without them.
  private func put(_ offer: OfferedForm, into folder: Path) throws {
    let files = environment.files
    let xml = try offers.content(of: offer.source.xform, in: offer)
    let present = try files.list(folder)
    var names = SafeNames(taken: present.map(\.name))
    let name =
      try present.first { try $0.fileExtension == "xml" && holds(xml, at: $0) }?.name
      ?? names.make(from: "\(offer.form.id) \(offer.source.version)", fileExtension: "xml")
    let mediaFolder = folder / "\(name.dropLast(".xml".count))-media"
    for media in offer.mediaNames {
      guard Path(media).name == media, ![".", ".."].contains(media) else {
        throw SatchelError.invalid(
          tr("The form \(offer.form.name) names a file in another folder: \(media)."),
          hint: tr("Have the depot correct the form."))
      }
      try files.makeFolders(mediaFolder)
      try write(offers.media(named: media, of: offer), to: mediaFolder / media)
    }
    try write(xml, to: folder / name)
  }

  private func write(_ bytes: Bytes, to path: Path) throws {
    if try !holds(bytes, at: path) {
      try environment.writeWhole(bytes, to: path, replacing: true)
    }
  }

  private func holds(_ bytes: Bytes, at path: Path) throws -> Bool {
    let files = environment.files
    return try files.status(of: path)?.size == bytes.count && files.read(path) == bytes
  }
}
