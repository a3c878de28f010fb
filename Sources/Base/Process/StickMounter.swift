import SatchelCore
import SatchelPlatform

/// Mounts each stick once as it is plugged in, as a desktop would.
package struct StickMounter {
  private static let seconds = Limit(name: tr("seconds to list the disks"), maximum: 30)
  private static let fileSystems = ["vfat", "exfat", "ntfs", "ext4"]

  private let udisks: Udisks
  private let environment: Environment
  /// Those that have been there since the last look. One that is ejected stays so.
  private var known = Set<[String]>()

  /// Nil if this machine has no udisks.
  package init?(_ environment: Environment) {
    guard let udisks = Udisks(environment) else { return nil }
    self.udisks = udisks
    self.environment = environment
  }

  /// Returns what it could not mount.
  package mutating func mountNewSticks() -> [Warning] {
    let arguments = [
      "lsblk", "-J", "-o", "NAME,PATH,UUID,FSTYPE,HOTPLUG,MOUNTPOINT",
    ]
    guard
      let listing = try? ChildProcess.run(arguments, input: [], within: Self.seconds, environment),
      let disks = (try? JSONValue(parsing: listing.output))?["blockdevices"]?.array
    else { return [] }
    var present = Set<[String]>()
    var warnings: [Warning] = []
    for disk in disks where disk["hotplug"] == true {
      let parts = [disk] + (disk["children"]?.array ?? [])
      // A box can start from a disk on USB.
      let isInUse = parts.contains { $0["mountpoint"]?.string != nil }
      for part in parts where Self.fileSystems.contains(part["fstype"]?.string ?? "") {
        let name = ["path", "uuid"].map { part[$0]?.string ?? "" }
        present.insert(name)
        guard !isInUse, !known.contains(name) else { continue }
        do { try udisks.mount(name[0]) } catch { warnings.append(Warning(SatchelError(error))) }
      }
    }
    known = present
    return warnings
  }
}
