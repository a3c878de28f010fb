import SatchelCore

/// The form versions that the device has heard of.
package struct DeviceForms {
  let store: DeviceStore

  package func catalog() throws -> FormCatalog { try store.read { try $0.catalog() } }
}
