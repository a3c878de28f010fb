import SatchelCore
import SatchelPlatform

/// What came of shipping to one stick.
package struct ShippingResult: Sendable {
  package var files: [Path] = []
  package var entries = 0
  package var photos = 0
  package var bytes = 0
  /// The entries that still need a stick, or whose photos do.
  package var remaining = 0
  /// How many entries earlier files on the stick have.
  package var alreadyThere = 0
  package var warnings: [Warning] = []

  package var sentence: String {
    let left =
      remaining == 0 ? nil : tr("\(remaining, "change is", plural: "changes are") still to go.")
    guard entries + photos > 0 || remaining > 0 else {
      return alreadyThere > 0
        ? tr("All that the head office lacks is on this stick.")
        : tr("There is nothing new for the head office. This stick only asks it for a receipt.")
    }
    return tr(
      "Wrote \(entries.counted("change")) and \(photos.counted("file")) for the head office: \(bytes.asByteSize)."
    )
    .followed(by: left)
  }
}
