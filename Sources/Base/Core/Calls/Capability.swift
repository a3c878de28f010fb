/// An optional part that a device or a depot can be opened with. `SatchelParity` adds `.parity`,
/// `SatchelPhotos` adds `.photoShrinking`, and `SatchelXForms` adds `.xforms`.
public struct Capability: Sendable {
  fileprivate let implementation: any Sendable

  package init(_ implementation: any Sendable) { self.implementation = implementation }
}

extension [Capability] {
  /// The first that is a `Part`.
  package func part<Part>(_ type: Part.Type) -> Part? {
    compactMap { $0.implementation as? Part }.first
  }
}
