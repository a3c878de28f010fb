import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelStorage

/// The stores of a shared laptop (D10): the usual one, such as `device`, and `device-2` beside it.
struct AccountStores: Sendable {
  /// A locked store's own record of its person is sealed.
  private static let labelName = "label.txt"

  let first: Path
  let environment: Environment

  func all() -> [Path] {
    let beside = ((try? environment.files.list(first.absolute.folder)) ?? []).filter {
      $0.name.hasPrefix("\(first.absolute.name)-")
    }
    return ([first.absolute] + beside.sorted()).filter {
      environment.files.exists($0 / "device.sqlite")
    }
  }

  /// Where the next account goes.
  func unused() -> Path {
    guard all().contains(first.absolute) else { return first }
    return (2...).lazy.map { first.absolute + "-\($0)" }.first { !environment.files.exists($0) }
      ?? first
  }

  func name(of store: Path) -> String {
    let label = try? environment.files.read(store / Self.labelName).text.trimmed
    return label
      ?? (try? DeviceEngine(opening: store, environment: environment).enrolment.invite.name)
      ?? store.name
  }

  /// A full disk must not keep its person out.
  func label(_ device: DeviceEngine) {
    let path = device.folder / Self.labelName
    guard device.isLocked, !environment.files.exists(path) else { return }
    try? environment.writeWhole(
      Bytes(device.enrolment.invite.name + "\n"), to: path, isPrivate: true)
  }
}
