import SatchelCore

/// The form versions that the device has heard of.
package struct DeviceForms {
  let store: DeviceStore

  package func catalog() throws -> FormCatalog { try store.read { try $0.catalog() } }

  package func logic(of entry: PublishedForm) throws -> any FormLogic {
    try store.read { $0.logic(of: entry) }
  }

  /// One of a form's pictures or sounds.
  package func file(_ file: FormSource.File) throws -> Bytes {
    try store.read { try $0.formFile(file.sha256) }
  }
}
