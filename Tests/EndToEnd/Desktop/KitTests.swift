import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

/// On the debug build. `make kit-check` takes the release's kit to machines with nothing on them.
@Suite(.failsOnHang) struct KitTests {
  @Test func itInstallsFromFATAndNoFailureLeavesTheUserWithoutAProgram() throws {
    let scratch = try Scratch()
    let home = try scratch.folder("Amina's $home")
    let installed = home / ".local/bin/satchel"
    try scratch.shell(
      """
      tar -xf "$(\(projectFolder)/Tools/Kit/package.sh \(program) .)" && mv satchel-*/ kit
      test -z "$(find kit -type l; find kit | sort -f | uniq -di)"
      find kit -type f -exec chmod 644 {} +
      """)
    func install(path: String = "") throws -> (status: Int, errors: String) {
      let result = try scratch.run([
        "env", "-i", "HOME=\(home)", "PATH=\(path)/usr/bin:/bin", "sh", "-c",
        "INSTALLER=$$ exec sh kit/install.sh",
      ])
      #expect(
        try scratch.run(["\(installed)", "--version"]).output.contains("\(AppVersion.current)"))
      return (Int(result.status), result.errors)
    }
    func versions() throws -> [Path] {
      try disk.list(home / ".local/lib/satchel").filter { $0.name.hasPrefix("kit-") }
    }
    #expect(try install().status == 0)
    let first = try #require(versions().first)

    // It takes nothing but libc from the system.
    let libraries = try scratch.run(["ldd", "\(first / "files/bin/satchel")"]).output.split(
      separator: "\n")
    #expect(
      libraries.filter {
        !$0.contains("/lib/satchel/") && !$0.contains(/linux|lib(c|m|resolv|dl|pthread|util)\.so/)
      } == [])
    #expect(disk.exists(first / "files/share/doc/satchel/licences/libsodium23.txt"))
    let entry = home / ".local/share/applications/satchel-field.desktop"
    #expect(try scratch.run(["desktop-file-validate", "\(entry)"]).output == "")
    #expect(
      try entry.bytes.text.contains(#"Amina's \\$home/.local/bin/satchel" device serve --open"#))

    // Each of these tools kills the installer in place of doing its work.
    for tool in ["chmod", "sync", "mv", "grep"] {
      try scratch.shell(
        "rm -rf traps; mkdir traps; printf '#!/bin/sh\\nkill -KILL $INSTALLER\\n' >traps/\(tool); chmod +x traps/\(tool)"
      )
      #expect(try install(path: "\(scratch.path / "traps"):").status != 0, "\(tool)")
    }
    let running = try scratch.run(["realpath", "\(installed)"]).output
    #expect(try install().status == 0)
    #expect(try versions().count == 2 && versions().contains { running.hasPrefix("\($0)") })

    try scratch.shell("echo >> kit/files/share/satchel/languages/fr.po")
    #expect(try install().errors.contains("This kit is damaged"))
    try scratch.shell(
      "cd kit; echo \"0.9.0 $(uname -m)\" >VERSION; sha256sum ./VERSION >SHA256SUMS")
    #expect(try install().errors.contains("has only 0.9.0"))
  }
}
