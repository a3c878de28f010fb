import SatchelCore
import SatchelPlatform
import Testing

/// A real file system, mounted for the length of a test.
enum Mount {
  enum Kind {
    case exFAT, fat
    case memory(String)
  }

  static let isAllowed =
    (try? Scratch().run(["sh", "-c", "mkdir m && mount -t tmpfs none m && umount m"]).status) == 0
  static let hasLoopAndFUSE =
    isAllowed && disk.exists(Path("/dev/fuse")) && disk.exists(Path("/dev/loop-control"))

  static func with(_ kind: Kind, at name: String, in scratch: Scratch, _ body: () throws -> Void)
    throws
  {
    let script =
      switch kind {
      case .memory(let size): "mount -t tmpfs -o size=\(size) none \(name)"
      case .fat: "truncate -s 64M image; mkfs.vfat -F 32 image; fusefat -o rw+ image \(name)"
      case .exFAT:
        "truncate -s 64M image; mkfs.exfat image; losetup --find --show image > loop; mount.exfat-fuse $(cat loop) \(name)"
      }
    defer {
      _ = try? scratch.run([
        "sh", "-c", "umount \(name); test -s loop && losetup --detach $(cat loop)",
      ])
    }
    try scratch.shell("mkdir -p \(name); \(script); mountpoint \(name)")
    try body()
  }
}
