import SatchelCore
import SatchelFormat
import SatchelParity
import SatchelPhotos
import SatchelPlatform
import SatchelXForms

extension [Capability] {
  package static var all: Self { [.parity, .photoShrinking, .xforms] }
}

extension MediaTools {
  /// For a courier, who has no store.
  package init(_ environment: Environment, scratchFolder: Path) {
    self.init(environment, parity: Parity(), scratchFolder: scratchFolder)
  }
}
