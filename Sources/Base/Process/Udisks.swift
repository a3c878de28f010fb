import SatchelCore
import SatchelPlatform

/// Mounts and unmounts sticks as the desktop does, which needs no root.
package struct Udisks: Sendable {
  private static let seconds = Limit(name: tr("seconds to eject a stick"), maximum: 300)

  private let environment: Environment

  /// Nil if this machine does not have it.
  package init?(_ environment: Environment) {
    let folders = (Variables.text("PATH") ?? "/usr/bin").split(separator: ":")
    guard folders.contains(where: { environment.files.exists(Path(String($0)) / "udisksctl") })
    else { return nil }
    self.environment = environment
  }

  /// It is not powered off, since a built-in card reader would then be gone until the next start.
  package func eject(_ mountPoint: Path) throws {
    let device = try run(
      "findmnt", "-n", "-f", "-o", "SOURCE", "-M", mountPoint.description, on: mountPoint)
    _ = try run(
      "udisksctl", "unmount", "--no-user-interaction", "--block-device", device, on: mountPoint)
  }

  func mount(_ device: String) throws {
    let arguments = ["udisksctl", "mount", "--no-user-interaction", "--block-device", device]
    let ending = try ChildProcess.run(arguments, input: [], within: Self.seconds, environment)
    guard !ending.isSuccess else { return }
    throw SatchelError(
      .ioError, tr("\(device) was not mounted. \(ending.errors.text.trimmed.abridged(to: 300))"),
      hint: tr("Check that this user may mount sticks, and plug it in again."))
  }

  private func run(_ arguments: String..., on stick: Path) throws -> String {
    let ending = try ChildProcess.run(arguments, input: [], within: Self.seconds, environment)
    guard ending.isSuccess else {
      throw SatchelError(
        .ioError, tr("\(stick.name) was not ejected."),
        hint: tr("Close any window that shows it and try again, or eject it in the file manager."),
        faults: ending.errors.isEmpty
          ? [] : [FieldFault(arguments[0], ending.errors.text.trimmed.abridged(to: 300))])
    }
    return ending.output.text.trimmed
  }
}
