import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct DamagedPictureTests {
  private func picture(_ name: String, width: Int = 300, in world: World) throws -> Bytes {
    let script =
      "from PIL import Image; Image.effect_mandelbrot((\(width), 200), (-2, -1, 1, 1), 50).convert('RGB').save('\(name)')"
    try #require(world.scratch.run(["/usr/bin/python3", "-c", script]).status == 0)
    return try (world.scratch.path / name).bytes
  }

  private func attach(_ bytes: Bytes, as name: String, in world: World) throws -> AttachResult {
    try world.device.attachments.attach(
      [NewPhoto(name: name, contents: bytes)], to: world.device.drafts.start(.form("pump")))
  }

  @Test(.rule("D5"), arguments: ["a.png", "a.gif", "a.webp", "a.jpg"])
  func oneThatIsCutOrZeroedIsKeptWithAWarning(name: String) throws {
    let world = try World()
    let whole = try picture(name, in: world)
    #expect(try attach(whole, as: name, in: world).warnings == [])
    for bytes in [Bytes(whole.prefix(whole.count / 2)), whole.map { _ in 0 }] {
      let result = try attach(bytes, as: name, in: world)
      #expect(result.warnings.map(\.code) == [.photoKeptAsIs])
      #expect(result.photos.map(\.size) == [bytes.count])
    }
  }

  @Test func aFilmOrHEICNeedsAllOfItsData() throws {
    let world = try World()
    func box(_ name: String, _ content: String) -> Bytes {
      [0, 0, 0, UInt8(8 + content.count)] + Bytes(name + content)
    }
    let whole = box("ftyp", "heic0000") + box("meta", "0000") + box("mdat", "made-up pixels")
    let files = [
      whole, whole + Bytes("a maker's own trailer"), whole.dropLast(3), whole.dropLast(22),
    ]
    #expect(
      try files.map { try attach($0, as: "a.heic", in: world).warnings.count } == [0, 0, 1, 1])
  }

  @Test(arguments: [300, 2400]) func aHarmlessFirstWarningHidesNoDamage(width: Int) throws {
    let world = try World()
    var quirky = try picture("a.jpg", width: width, in: world)
    let scan = try #require(quirky.firstIndex(of: [0xff, 0xda]))
    // The end of its spectral selection, which a sequential file does not use.
    quirky[scan + 12] = 0
    #expect(try attach(quirky, as: "a.jpg", in: world).warnings == [])
    let damaged = Bytes(quirky.prefix((2 * scan + quirky.count) / 3)) + [0xff, 0xd9]
    #expect(try attach(damaged, as: "a.jpg", in: world).warnings.map(\.code) == [.photoKeptAsIs])
  }

  @Test func aReducedCopyKeepsItsXMP() throws {
    let world = try World()
    _ = try picture("a.jpg", width: 2400, in: world)
    try world.scratch.shell(
      "exiftool -q -xmp:GPSLatitude=3.37S -xmp:DateTimeOriginal='2027:03:04 10:00:00' a.jpg")
    let photo = try attach((world.scratch.path / "a.jpg").bytes, as: "a.jpg", in: world).photos[0]
    #expect(photo.isReduced)
    try world.scratch.file("copy.jpg", world.device.reports.openPhoto(photo.sha256).allBytes())
    #expect(
      try world.scratch.shell("exiftool -n -s3 -xmp:GPSLatitude -xmp:DateTimeOriginal copy.jpg")
        == "-3.37\n2027:03:04 10:00:00\n")
  }

  @Test func aTablesFolderKeepsOnlyAHarmlessExtension() throws {
    let world = try World()
    let files = [
      "a.GPX": "<gpx/>", "b.xlsx": "PK\u{3}\u{4}", "c.html": "<p>", "d.exe": "MZ", "e.csv": "%PDF-",
      "f.jar": "PK\u{3}\u{4}.",
    ]
    try world.device.add(photos: files.map { NewPhoto(name: $0, contents: Bytes($1)) })
    try world.trip()
    let folder = world.unique("photos")
    _ = try world.depot.tables.export(
      of: "pump", as: ExportFormat.csv, to: world.unique("a.csv"), photosTo: folder)
    #expect(
      try folder.files().sorted().map(\.fileExtension) == [
        "gpx", "xlsx", "bin", "bin", "pdf", "zip",
      ])
  }
}
