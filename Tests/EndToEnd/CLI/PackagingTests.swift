import SatchelCore
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

/// On the debug build. `make install` and `make deb` run the same scripts on the release build.
@Suite(.failsOnHang) struct PackagingTests {
  @Test func theDebNamesItsLibrariesAndHoldsTheProgramAndItsPages() throws {
    let scratch = try Scratch()
    let package = try scratch.shell(
      "DPKG_DEB_COMPRESSOR_TYPE=none \(projectFolder)/Tools/package-deb.sh \(program) ."
    ).trimmed
    #expect(try scratch.shell("dpkg-deb --field \(package) Version") == "\(AppVersion.current)\n")
    let depends = try scratch.shell("dpkg-deb --field \(package) Depends")
    for library in [
      "libsodium", "libsqlite3", "libarchive", "libcurl", "libmicrohttpd", "libturbojpeg",
      "libisal", "libxml2",
    ] {
      #expect(depends.contains(library))
    }
    try scratch.shell("dpkg-deb --extract \(package) root; root/usr/bin/satchel demo loop")
    // It finds the pyxform that came with it.
    try scratch.shell(
      """
      root/usr/bin/satchel depot init --name Test --store depot
      root/usr/bin/satchel depot form add root/usr/share/doc/satchel/samples/well.xlsx --media root/usr/share/doc/satchel/samples/well-media --store depot
      """)
    let brought = try (scratch.path / "root/usr/lib/satchel/pyxform").files()
    #expect(brought.count { $0.name.hasPrefix("LICEN") } >= 6)
    #expect(!brought.contains { $0.fileExtension == "jar" })
    for file in [
      "man/man1/satchel.1.gz", "bash-completion/completions/satchel",
      "zsh/vendor-completions/_satchel",
      "fish/vendor_completions.d/satchel.fish", "doc/satchel/docs/depot.md",
      "doc/satchel/samples/pump.form.json",
    ] {
      #expect(disk.exists(scratch.path / "root/usr/share" / file), "\(file)")
    }
  }

  @Test func theManualPageIsCleanAndHasEveryCommand() throws {
    let scratch = try Scratch()
    let page = try scratch.run([
      "bash", "-c", "satchel manual | groff -man -ww -Tascii -P-cbou -rLL=200n",
    ])
    #expect(page.errors == "")
    #expect(page.output.contains("--date-order dmy|mdy"))
    #expect(try scratch.commandNames().filter { !page.output.contains("satchel \($0)") } == [])
  }

  @Test(
    arguments: ["bash", "zsh", "fish"],
    [
      ("de", ["demo", "depot", "device"]), ("depot --store x form r", ["rename", "retire"]),
      ("device sync x --re", ["--retries"]),
      ("depot export --format g", ["geojson"]), ("completions z", ["zsh"]),
    ])
  func eachShellCompletes(shell: String, example: (typed: String, offers: [String])) throws {
    let scratch = try Scratch()
    let line = "satchel \(example.typed)"
    let last = String(example.typed.split(separator: " ").last ?? "")
    let scripts = [
      "bash":
        #". ./script; COMP_WORDS=(\#(line)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _satchel; printf '%s\n' "${COMPREPLY[@]}""#,
      // zsh completes only at a terminal, so the calls that hand it the offers print them instead.
      "zsh":
        #"compdef() {}; compadd() { print -l -- ${(M)@:#$PREFIX*} }; _describe() { compadd ${${(P)2}%%:*} }; . ./script; words=(\#(line)); CURRENT=$#words; PREFIX=\#(last); _satchel"#,
      "fish": "source script; complete -C '\(line)' | cut -f1",
    ]
    try scratch.shell("satchel completions \(shell) > script")
    let result = try scratch.run(
      [shell] + (shell == "fish" ? ["--no-config"] : []) + ["-c", scripts[shell] ?? ""])
    #expect(result.errors == "")
    #expect(
      result.output.split(separator: "\n").map(String.init).filter { $0.hasPrefix(last) }
        .sorted() == example.offers)
  }
}

extension Scratch {
  /// Such as `depot form add`, as `--help` lists them.
  func commandNames() throws -> [String] {
    let names = try start("--help").finish().output.matches(of: /\n  ([a-z-]+(?: [a-z-]+)*) {2}/)
      .map { String($0.1) }
    try #require(names.count > 50)
    return names
  }

  @Test(arguments: ["/usr", "/opt/satchel"]) func theServiceSampleRunsTheProgramWhereItIsInstalled(
    prefix: String
  )
    throws
  {
    let scratch = try Scratch()
    try scratch.shell(
      """
      \(projectFolder)/Tools/install.sh \(program) \(prefix) $PWD/root
      test -x root$(sed -n 's/^ExecStart=\\([^ ]*\\).*/\\1/p' root\(prefix)/share/doc/satchel/samples/satchel-depot.service)
      """)
  }
}
