import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelParity
import SatchelPhotos
import SatchelStorage

extension Device {
  /// With the optional parts plugged in.
  package func fullyEquipped() -> Device {
    (parity, shrinker) = (Parity(), JPEGShrinker())
    return self
  }
}

extension Depot {
  /// With the optional parts plugged in.
  package func fullyEquipped() -> Depot {
    parity = Parity()
    return self
  }
}

extension MediaTools {
  /// For a courier, who has no store.
  package init(_ environment: Environment, scratchFolder: Path) {
    self.init(environment, parity: Parity(), scratchFolder: scratchFolder)
  }
}
