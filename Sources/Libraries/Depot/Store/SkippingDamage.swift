import SatchelCore

extension [Warning] {
  /// The result of `read`, or nil with a warning if what it reads is damaged. One damaged record
  /// then holds back no other.
  mutating func skippingDamage<Value>(_ read: () throws -> Value?) throws -> Value? {
    do {
      return try read()
    } catch let error as SatchelError where error.code == .storeDamaged {
      let problem = tr(
        "\(error.message) It was left out. A backup or its device may have it whole.")
      append(Warning(.storeDamaged, problem, remedy: .checkDepot))
      return nil
    }
  }
}

/// The same with no warning, where a damaged record counts as a missing one.
func ifUndamaged<Value>(_ read: () throws -> Value?) throws -> Value? {
  var unused: [Warning] = []
  return try unused.skippingDamage(read)
}
