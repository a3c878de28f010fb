import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct PhotoTests {
  private static let folder = PublicData.folder / "photos"
  private static let sample = projectFolder / "samples/photos/pump.jpg"

  private static func form(_ photos: String) -> String {
    #"{"id": "pump", "version": 1, "schema": true, "photos": \#(photos)}"#
  }

  private func attach(_ path: Path, in world: World) throws -> (
    photo: Photo, file: Path, warnings: [Warning]
  ) {
    let id = try world.device.drafts.start(.form("pump"))
    let result = try world.device.attachments.attach([NewPhoto(path)], to: id)
    let photos = result.photos
    let warnings = result.warnings
    return (
      photos[0], try #require(world.device.reports.show(id).paths[photos[0].sha256]), warnings
    )
  }

  /// A 12 by 8 grid of grey levels, as a viewer that honours EXIF would show the file.
  private func appearance(of file: Path, _ scratch: Scratch) throws -> [Int] {
    let turns = [
      "", "-flip horizontal", "-rotate 180", "-flip vertical", "-transpose", "-rotate 90",
      "-transverse", "-rotate 270",
    ]
    let orientation = Int(try scratch.shell("exiftool -n -s3 -Orientation '\(file)'").trimmed) ?? 1
    let image = try scratch.run([
      "bash", "-c",
      "jpegtran -trim \(turns[orientation - 1]) '\(file)' | djpeg -grayscale -scale 1/8",
    ]).bytes
    let header = image.split(separator: 10, maxSplits: 3, omittingEmptySubsequences: false)
    let size = header[1].split(separator: 32).compactMap { Int(digits: $0) }
    let pixels = Bytes(header[3])
    var cells = [(sum: Int, count: Int)](repeating: (0, 0), count: 96)
    for (index, pixel) in pixels.enumerated() {
      let cell = index / size[0] * 8 / size[1] * 12 + index % size[0] * 12 / size[0]
      cells[cell] = (cells[cell].sum + Int(pixel), cells[cell].count + 1)
    }
    return cells.map { $0.sum / $0.count }
  }

  @Test(PublicData.isNeeded) func thePublicPhotosReachTheDepotByteForByte() throws {
    let scratch = try Scratch()
    try scratch.setUpByCommands(form: Self.form(#"{"original": true}"#))
    let photos = try Self.folder.files().filter { !["md", "txt"].contains($0.fileExtension) }
    try scratch.file(
      "batch.jsonl",
      photos.flatMap {
        JSONValue.record(["form": "pump", "answers": JSONValue.emptyObject, "photos": [$0]]).line
      })
    #expect(try scratch.satchel("device add --batch batch.jsonl")["added"] == 15.json)
    try scratch.satchel("device export stick")
    #expect(try scratch.satchel("depot import stick")["photosStored"] == 15.json)
    try scratch.satchel("device receive stick")
    let reports = try scratch.satchel("device reports")
    #expect(try reports.column("reports", "state") == Array(repeating: "SYNCED", count: 15))
    for (id, source) in zip(try reports.column("reports", "reportId"), photos) {
      let photo = try scratch.satchel("depot show", id).list("photos")[0]
      #expect(try Digest(of: Path(photo.get("path")).bytes) == Digest(of: source.bytes))
      #expect(try photo.get("name") == source.name)
      #expect(
        try (photo.get("mediaType") as String).hasPrefix(
          ["jpg": "image/jpeg", "png": "image/png"][source.fileExtension] ?? "image/hei"))
    }
  }

  @Test(.rule("D5"), PublicData.isNeeded) func allEightOrientationsDisplayUprightAfterShrinking()
    throws
  {
    let world = try World(form: Self.form(#"{"maxEdge": 576}"#))
    let upright = try appearance(of: Self.folder / "Landscape_1.jpg", world.scratch)
    for number in 1...8 {
      let (photo, file, _) = try attach(Self.folder / "Landscape_\(number).jpg", in: world)
      let difference =
        try zip(appearance(of: file, world.scratch), upright).reduce(0) { $0 + abs($1.0 - $1.1) }
        / 96
      #expect(photo.original != nil, "orientation \(number) differs by \(difference)")
      #expect(difference < 6, "orientation \(number) differs by \(difference)")
      #expect(
        try world.scratch.shell("exiftool -s3 -ImageSize \(file)")
          == (number <= 4 ? "576x384\n" : "384x576\n"))
    }
  }

  @Test(
    .rule("D5"), PublicData.isNeeded,
    arguments: ["HMD_Nokia_8.3_5G.jpg", "derived_progressive.jpg"])
  func aReducedCopyKeepsTimeAndPlace(name: String) throws {
    let world = try World(form: Self.form(#"{"maxEdge": 400}"#))
    let (photo, file, _) = try attach(Self.folder / name, in: world)
    let tags = try [Self.folder / name, file].map {
      try world.scratch.shell(
        "exiftool -n -s3 -GPSLatitude -GPSLongitude -DateTimeOriginal '\($0)'")
    }
    #expect(tags[0] == tags[1])
    #expect(tags[0].split(separator: "\n").count == 3)
    #expect(
      try photo.original
        == Photo.Original(
          sha256: Digest(of: (Self.folder / name).bytes), size: (Self.folder / name).bytes.count))
  }

  @Test(.rule("D5")) func theTypeComesFromTheContentAndTheSourceIsUntouched() throws {
    let world = try World(form: Self.form(#"{"maxEdge": 100}"#))
    let misnamed = try Self.sample.copy(to: world.scratch.path / "really-a-jpeg.png")
    let shrunk = try attach(misnamed, in: world).photo
    #expect(shrunk.mediaType == "image/jpeg")
    #expect(shrunk.original != nil)
    #expect(try misnamed.bytes == Self.sample.bytes)
    let document = try attach(world.scratch.file("scan.jpg", "%PDF-1.7 and so on"), in: world)
    #expect(document.photo.mediaType == "application/pdf")
    #expect(try document.file.bytes.text == "%PDF-1.7 and so on")
    #expect(
      failure { try attach(world.scratch.file("empty.jpg", ""), in: world) }?.code
        == .photoUnreadable)
  }

  @Test(.rule("D5"), arguments: [100, 2048]) func aCutOffJPEGIsKeptAsItIsWithAWarning(maxEdge: Int)
    throws
  {
    let world = try World(form: Self.form(#"{"maxEdge": \#(maxEdge)}"#))
    // The thumbnail's own end marker must not pass for the photo's.
    try world.scratch.shell(
      "exiftool -q -o whole.jpg '-ThumbnailImage<=\(Self.sample)' \(Self.sample); head -c -900 whole.jpg > cut.jpg"
    )
    #expect(try attach(world.scratch.path / "whole.jpg", in: world).warnings == [])
    let cut = try attach(world.scratch.path / "cut.jpg", in: world)
    #expect(cut.warnings.map(\.code) == [.photoKeptAsIs])
    #expect(try cut.file.bytes == (world.scratch.path / "cut.jpg").bytes)
  }

  @Test(.rule("D5")) func aCMYKPhotoKeepsItsColours() throws {
    let world = try World(form: Self.form(#"{"maxEdge": 32}"#))
    try world.scratch.shell(
      "/usr/bin/python3 -c \"from PIL import Image; Image.new('CMYK', (200, 100), (0, 255, 255, 0)).save('red.jpg')\""
    )
    let pixel = Bytes(
      try world.scratch.run(["djpeg", "\(attach(world.scratch.path / "red.jpg", in: world).file)"])
        .bytes.suffix(3))
    #expect(pixel[0] > 240)
    #expect(pixel[1] < 15)
    #expect(pixel[2] < 15)
  }

  @Test(.rule("D6")) func aPhotoThatWouldPassTheCapIsRefusedAndTheCapIsStated() throws {
    let world = try World(form: Self.form(#"{"maxBytes": 3000}"#))
    let id = try world.device.drafts.start(.form("pump"))
    _ = try world.device.attachments.attach([world.photo(2000), world.photo(1000)], to: id)
    let error = try #require(
      failure { try world.device.attachments.attach([world.photo(1)], to: id) })
    #expect(error.code == .photoLimit)
    #expect(error.message.contains("3 kB"))
    #expect(failure { try world.device.drafts.complete(id) } == nil)
  }

  @Test(.rule("D7")) func lowStorageRefusesPhotosButNoReport() throws {
    let world = try World()
    _ = try world.depot.settings.set("storageFloorBytes", to: "500MB")
    let device = try world.open(device: world.device.folder) {
      $0.files = FaultyDisk(freeBytes: 499_000_000)
    }
    #expect(failure { try device.add(photos: [world.photo()]) }?.code == .storageLow)
    #expect(failure { try device.add() } == nil)
    #expect(try device.overview.status().warnings.map(\.code) == [.storageLow])
  }

  @Test func aPhotoTakesASlotThatTheFormHasAndACaption() throws {
    let world = try World()
    let path = try world.photo().path
    #expect(
      failure { try world.device.add(photos: [NewPhoto(path, field: "plaet")]) }?.message.contains(
        "`plate`") == true)
    let id = try world.device.add(photos: [NewPhoto(path, field: "plate", caption: "Rusty")])
    try world.trip()
    #expect(
      try world.depot.reports.show(id).photos.map { [$0.photo.field, $0.photo.caption] } == [
        ["plate", "Rusty"]
      ])
  }
}
