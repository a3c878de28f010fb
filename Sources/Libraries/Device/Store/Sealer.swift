import SatchelCore
import SatchelCrypto

/// Encrypts a locked device's content before SQLite sees it, so that neither the WAL nor a temporary
/// file can hold any. On a device that is not locked it changes nothing.
struct Sealer {
  private let box: SecretBox?
  private let random: RandomSource

  init(dataKey: AgeIdentity?, random: @escaping RandomSource) {
    box = dataKey.map(SecretBox.init)
    self.random = random
  }

  var hasKey: Bool { box != nil }

  func seal(_ plain: Bytes) -> Bytes { box?.seal(plain, random: random) ?? plain }

  func unseal(_ sealed: Bytes) throws -> Bytes {
    guard let box else { return sealed }
    guard let plain = box.open(sealed) else {
      throw SatchelError.storeDamaged(tr("a sealed record does not open."))
    }
    return plain
  }

  func unseal<Value: JSONConvertible>(_ sealed: Bytes, as type: Value.Type) throws -> Value {
    do { return try Value(json: JSONValue(parsing: unseal(sealed), envelope: 2)) } catch let error
      as SatchelError
      where error.code == .inputInvalid
    {
      throw SatchelError.storeDamaged(tr("a record cannot be read: \(error.message)"))
    }
  }

}
