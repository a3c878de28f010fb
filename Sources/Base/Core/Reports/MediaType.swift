/// What an attached file is, told from its first bytes and never from its name (D5).
package struct MediaType: Equatable, Sendable {
  package let name: String
  package let fileExtension: String

  package static let jpeg = Self(name: "image/jpeg", fileExtension: "jpg")
  private static let unknown = Self(name: "application/octet-stream", fileExtension: "bin")

  /// Each type with the bytes that mark it. A question mark stands for any byte.
  private static let marks: [(marks: [String], type: Self)] = [
    (["\u{ff}\u{d8}\u{ff}"], jpeg),
    (["\u{89}PNG\r\n\u{1a}\n"], Self(name: "image/png", fileExtension: "png")),
    (["GIF87a", "GIF89a"], Self(name: "image/gif", fileExtension: "gif")),
    (["RIFF????WEBP"], Self(name: "image/webp", fileExtension: "webp")),
    (["II*\0", "MM\0*"], Self(name: "image/tiff", fileExtension: "tif")),
    (["????ftyphei", "????ftyphev"], Self(name: "image/heic", fileExtension: "heic")),
    (["????ftypmif1", "????ftypmsf1"], Self(name: "image/heif", fileExtension: "heif")),
    (["????ftypavi"], Self(name: "image/avif", fileExtension: "avif")),
    (["%PDF-"], Self(name: "application/pdf", fileExtension: "pdf")),
    (["????ftypqt"], Self(name: "video/quicktime", fileExtension: "mov")),
    (["????ftyp3g"], Self(name: "video/3gpp", fileExtension: "3gp")),
    (["????ftypM4A"], Self(name: "audio/mp4", fileExtension: "m4a")),
    (["????ftyp"], Self(name: "video/mp4", fileExtension: "mp4")),
    (["\u{1a}E\u{df}\u{a3}"], Self(name: "video/webm", fileExtension: "webm")),
    (["RIFF????AVI "], Self(name: "video/x-msvideo", fileExtension: "avi")),
    (["RIFF????WAVE"], Self(name: "audio/wav", fileExtension: "wav")),
    (["OggS"], Self(name: "audio/ogg", fileExtension: "ogg")),
    (["ID3"], Self(name: "audio/mpeg", fileExtension: "mp3")),
    (["PK\u{3}\u{4}"], Self(name: "application/zip", fileExtension: "zip")),
  ]

  private static let plainExtensions: Set = [
    "txt", "csv", "tsv", "log", "json", "geojson", "gpx", "kml", "nmea", "shp", "shx", "dbf", "prj",
    "gpkg",
    "amr", "aac", "mp3", "flac", "opus", "wma", "mpg", "mts", "bmp", "dng",
  ]
  private static let zippedExtensions: Set = ["xlsx", "docx", "pptx", "ods", "odt", "odp", "kmz"]

  /// A plain picture, which every browser shows and none runs.
  package var isViewable: Bool { ["jpg", "png", "gif", "webp"].contains(fileExtension) }

  /// Whether a file's name promises a picture, and its bytes are nothing that is known.
  package func belies(_ fileExtension: String) -> Bool {
    self == Self.unknown
      && ["jpg", "jpeg", "png", "gif", "webp", "heic", "heif", "avif", "tif", "tiff"].contains(
        fileExtension)
  }

  /// The extension for a copy that a person opens. The file's own is kept where its bytes do not
  /// tell, if no system runs such a file, and no browser takes it for a page.
  package func fileExtension(forFileNamed name: String) -> String {
    let own = name.split(separator: ".").dropFirst().last?.lowercased() ?? ""
    let harmless =
      self == Self.unknown
      ? Self.plainExtensions : fileExtension == "zip" ? Self.zippedExtensions : []
    return harmless.contains(own) ? own : fileExtension
  }

  package static func of(_ content: some ByteSource) throws -> Self {
    let start = try content.bytes(at: 0, count: 16)
    let match = marks.first { entry in
      entry.marks.contains { start.starts(with: $0.unicodeScalars) { $1 == "?" || $0 == $1.value } }
    }
    return match?.type ?? unknown
  }

  /// A name that Satchel does not know counts as plain bytes.
  package static func named(_ name: String) -> Self {
    marks.first { $0.type.name == name }?.type ?? unknown
  }
}
