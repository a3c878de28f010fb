import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Copies a locked store to a stick with no passphrase, so that its depot can rescue the work.
package enum RescueCopy {
  /// The keys stay behind, so the stick gives nothing to guess a passphrase against.
  ///
  /// - Returns: The new folder.
  package static func write(of store: Path, to stick: Path, _ environment: Environment) throws
    -> Path
  {
    let files = environment.files
    let home = try Store(opening: store, as: .device, environment)
    guard try DeviceKeys.isLocked(store, files),
      !KeyPair.files(inStore: store).contains(where: files.exists)
    else {
      throw SatchelError(
        .wrongState, tr("It is not locked, so anyone could read the copy."),
        hint: tr("Take this computer to the depot."))
    }
    let copy = stick / "satchel-rescue-\(Hex.encode(environment.random(3)))"
    try files.makeFolders(copy / "photos")
    let database = copy / Store.Kind.device.databaseName
    try home.database.read { try $0.copy(to: database) }

    let (photos, copies) = (
      PhotoFolder(ofStoreIn: store, environment), PhotoFolder(ofStoreIn: copy, environment)
    )
    var written = [database]
    try photos.forEachHash { hash in
      try environment.report(
        ProgressEvent(tr("Copying photos"), done: written.count, countsBytes: false))
      let path = copies.path(of: hash)
      try files.makeFolders(path.folder)
      try files.write(path) { try photos.open(hash).stream(to: $0) }
      written.append(path)
    }
    try files.flush(written + Set(written.map(\.folder)).sorted())
    // The depot looks for this file, so a copy that was cut off is never taken for a whole one.
    try environment.writeWhole(
      files.read(RescuedWork.recoveryFile(inStore: store)),
      to: RescuedWork.recoveryFile(inStore: copy))
    return copy
  }
}
