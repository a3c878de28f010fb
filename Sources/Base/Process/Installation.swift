import SatchelPlatform

/// Where the files lie that come with the program: under its prefix, or else in the checkout in
/// which it was built.
package enum Installation {
  /// What the kit adds, such as Leaflet.
  package static var shared: Path { prefix / "share" / "satchel" }

  // Not translated: this is a folder.
  package static var languages: Path { checkout.map { $0 / "Languages" } ?? shared / "languages" }

  package static var pyxform: Path {
    Variables.path("SATCHEL_PYXFORM") ?? checkout.map { $0 / ".build" / "pyxform" }
      ?? prefix / "lib" / "satchel" / "pyxform"
  }

  private static var prefix: Path { ThisProcess.program?.folder.folder ?? Path("/usr") }

  /// The program is then `.build/PLATFORM/release/satchel`, or one folder deeper for the tests.
  private static var checkout: Path? {
    [prefix.folder, prefix.folder.folder].first { $0.name == ".build" }?.folder
  }
}
