import Foundation
import SatchelCore
import SatchelDevice
import SatchelPlatform
import Testing

/// A FAT32 image that Linux's own vfat driver mounts, inside User-Mode Linux. Each script gets a
/// machine of its own, which loses its power the moment that the script ends.
final class KernelStick {
  /// Under CI a kernel that does not run fails the test instead of skipping it.
  static let isNeeded = ConditionTrait.enabled(
    if: ProcessInfo.processInfo.environment["CI"] == "true"
      || (try? KernelStick(in: Scratch()).run("true")) != nil,
    "Debian's user-mode-linux does not run here")

  /// What `fsck.vfat` says of any stick that was not unmounted. The free count is only a hint.
  private static let harmlessFindings = [
    "fsck.fat", "Dirty bit is set", "Automatically removing dirty bit", "Free cluster summary",
    "Auto-correcting", "Leaving filesystem unchanged", " files, ",
    // The dirty bit again, which is at offset 65 of the boot sector and not in its copy.
    "differences between boot sector and its backup", "This is mostly harmless", "  65:01/00",
    "Not automatically fixing this",
  ]

  let image: Path
  private let scratch: Scratch

  /// In the machine, the scratch folder is the working folder, and its `stick` is the stick.
  init(in scratch: Scratch, size: String = "100M") throws {
    self.scratch = scratch
    image = scratch.path / "stick.img"
    try Self.succeed(
      scratch, "mkdir -p stick; truncate -s \(size) stick.img; mkfs.vfat -F 32 stick.img")
  }

  /// Runs a script that must succeed, cuts the power, and returns what the script printed.
  @discardableResult
  func run(_ script: String) throws -> String {
    try boot(script, mounting: "disk=/dev/ubda", ending: "", disks: ["ubda=\(image)"])
  }

  /// Runs a script, and then goes through every state that the stick was in on the way: one for
  /// each write that reached it, as the kernel's log-writes target recorded them.
  func forEachCut(of script: String, _ body: () throws -> Void) throws {
    try Self.succeed(scratch, "cp --sparse=always stick.img before.img; truncate -s 200M log.img")
    let mounting = """
      insmod $modules/drivers/md/dm-mod.ko; insmod $modules/drivers/md/dm-log-writes.ko
      dmsetup create logged --noudevsync --table "0 $(blockdev --getsz /dev/ubda) log-writes /dev/ubda /dev/ubdb"
      disk=/dev/dm-0
      """
    let log = scratch.path / "log.img"
    try boot(
      script, mounting: mounting, ending: "umount stick; dmsetup remove logged --noudevsync",
      disks: ["ubda=\(image)", "ubdb=\(log)"])
    try Self.succeed(scratch, "mv before.img stick.img")
    let file = try FileHandle(forWritingTo: URL(fileURLWithPath: "\(image)"))
    defer { try? file.close() }
    for (offset, content) in try Self.writes(in: disk.open(log)) {
      try file.seek(toOffset: UInt64(offset))
      try file.write(contentsOf: content)
      try body()
    }
  }

  /// What the stick holds, read by mtools into a new folder.
  @discardableResult
  func copy(to name: String) throws -> Path {
    try Self.succeed(
      scratch,
      "rm -rf \(name); mkdir \(name); mcopy -s -n -i stick.img '::*' \(name) || test -z \"$(mdir -b -i stick.img)\""
    )
    return scratch.path / name
  }

  /// What `fsck.vfat` finds wrong.
  func faults() throws -> [String] {
    try scratch.run(["fsck.vfat", "-n", "stick.img"]).output.split(separator: "\n").map(String.init)
      .filter { line in !Self.harmlessFindings.contains(where: line.contains) }
  }

  @discardableResult
  private func boot(_ script: String, mounting: String, ending: String, disks: [String]) throws
    -> String
  {
    try scratch.file("script", script)
    try scratch.file(
      "init",
      """
      #!/bin/sh
      export PATH=\(program.folder):/usr/sbin:/usr/bin:/sbin:/bin SATCHEL_DEPOT=depot SATCHEL_DEVICE=device
      modules=$(echo /usr/lib/uml/modules/*/kernel)
      mount -t proc proc /proc
      mount -t devtmpfs none /dev
      # Kernels differ in how they are told of one folder, and all can mount the whole host.
      mount -t hostfs none /mnt
      mount --bind /mnt\(scratch.path) /mnt
      cd /mnt
      for name in fat/fat fat/vfat nls/nls_cp437 nls/nls_utf8 nls/nls_iso8859-1; do insmod $modules/fs/$name.ko; done
      \(mounting)
      # The options with which udisks mounts a stick.
      mount -t vfat -o nosuid,nodev,shortname=mixed,utf8=1,showexec,flush $disk stick && bash -eu script >output 2>&1
      echo $? >status
      \(ending)
      echo o >/proc/sysrq-trigger
      sleep 10
      """)
    try Self.succeed(scratch, "chmod +x init; rm -f output status")
    // The machine is several processes, and a power cut can leave some of them behind.
    let console = try scratch.run([
      "bash", "-c",
      """
      TMPDIR=$PWD setsid linux.uml mem=512M rootfstype=hostfs ro con=null con0=null,fd:1 quiet \\
        uml_dir=$PWD init=$PWD/init \(disks.joined(separator: " ")) >console 2>&1 &
      timeout 300 tail --pid=$! --sleep-interval=0.05 -f /dev/null
      kill -KILL -- -$! 2>/dev/null
      cat console
      """,
    ])
    let output = (try? (scratch.path / "output").bytes.text) ?? ""
    guard (try? (scratch.path / "status").bytes.text) == "0\n" else {
      throw SatchelError.invalid(
        "\(script)\n\(output)\n\(console.output.suffix(2000))\(console.errors)")
    }
    return output
  }

  /// The log is in sectors: a count of entries, then for each a header and the data that it wrote.
  private static func writes(in log: any ByteSource) throws -> [(offset: Int, content: Bytes)] {
    let sector = 512
    func number(at offset: Int) throws -> Int {
      try log.bytes(at: offset, count: 8).reversed().reduce(0) { $0 << 8 | Int($1) }
    }
    var position = sector
    return try (0..<number(at: 16)).compactMap { _ in
      let offset = try number(at: position) * sector
      let content = try log.bytes(at: position + sector, count: number(at: position + 8) * sector)
      position += sector + content.count
      return content.isEmpty ? nil : (offset, content)
    }
  }

  private static func succeed(_ scratch: Scratch, _ script: String) throws {
    let result = try scratch.run(["bash", "-eu", "-c", script])
    guard result.status == 0 else { throw SatchelError.invalid("\(script)\n\(result.errors)") }
  }
}
