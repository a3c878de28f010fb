import SatchelCore
import SatchelCrypto
import SatchelFormat

/// What any evidence shows and does not show. It is said wherever evidence is.
package enum EvidenceClaim {
  package static var proves: String {
    tr(
      "This package proves that keys which the depot attributes to these accounts signed these exact answers and photos, and that the depot recorded them with these verdicts."
    )
  }
  package static var signedByDepot: String {
    tr(
      "For what is marked as signed by the depot, such as the work of an app with no keys, there is only the depot's word."
    )
  }
  package static var doesNotProve: String {
    tr(
      "It does not prove who held a device, or where, or when, nor that no later revision exists. Except for a trusted time-stamp, every time in it is only what some clock said."
    )
  }
}
