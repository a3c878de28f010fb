import SatchelCore
import SatchelPlatform

/// What a courier learns of one file, with no keys.
package struct CheckedFile: Sendable, JSONRepresentable {
  package enum Status: String, Sendable, JSONRepresentable {
    case whole, damaged
    /// It was renamed and has no parity, so nothing says what it should be.
    case unknown
  }

  package enum ParityStatus: String, Sendable, JSONRepresentable {
    case whole, damaged, missing
  }

  package let path: Path
  package var status: Status
  package var parity: ParityStatus
  package var isRepairable = false
  package var repairedCopy: Path?

  package var json: JSONValue {
    .record([
      "path": path, "status": status, "parity": parity, "repairable": isRepairable,
      "repairedTo": repairedCopy,
    ])
  }
}
