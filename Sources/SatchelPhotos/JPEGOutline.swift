import SatchelCore
import SatchelPlatform

/// What a JPEG's markers tell, with nothing decoded.
struct JPEGOutline {
  private(set) var width = 0
  private(set) var height = 0
  private(set) var components = 0
  /// Whether the image goes on to its end marker. A thumbnail's own does not count.
  private(set) var isComplete = false
  /// EXIF, XMP and IPTC, any of which can hold the time and the place.
  private var metadata: [Range<Int>] = []
  private var colourProfile: [Range<Int>] = []

  init(_ jpeg: Bytes) {
    var offset = 2
    while let marker = Self.nextMarker(in: jpeg, from: offset) {
      let kind = jpeg[marker + 1]
      if kind == 0xd9 {
        isComplete = width > 0
        return
      }
      guard marker + 4 <= jpeg.count, case let end = marker + 2 + Self.number(jpeg, marker + 2),
        end <= jpeg.count, end >= marker + 4
      else { return }
      let body = jpeg[marker + 4..<end]
      let isKept = ["Exif\0", "http://ns.adobe.com/x", "Photoshop 3.0\0"].contains {
        body.starts(with: $0.utf8)
      }
      if kind == 0xe1 || kind == 0xed, isKept { metadata.append(marker..<end) }
      if kind == 0xe2, body.starts(with: "ICC_PROFILE\0".utf8) {
        colourProfile.append(marker..<end)
      }
      if kind & 0xf0 == 0xc0, ![0xc4, 0xc8, 0xcc].contains(kind), body.count >= 6, width == 0 {
        height = Self.number(jpeg, marker + 5)
        width = Self.number(jpeg, marker + 7)
        components = Int(jpeg[marker + 9])
      }
      offset = end
    }
  }

  /// The copy with the original's metadata and colour profile in place of its own JFIF header.
  func carryingMetadata(from original: Bytes, into copy: Bytes) -> Bytes {
    // A CMYK original has become RGB, so its profile would be wrong.
    let segments = metadata + (components == 4 ? [] : colourProfile)
    guard !segments.isEmpty, copy.starts(with: [0xff, 0xd8, 0xff, 0xe0]) else { return copy }
    return copy[..<2] + segments.flatMap { original[$0] } + copy[(4 + Self.number(copy, 4))...]
  }

  /// Passes over image data, in which 0xFF is followed only by zero, a restart or more 0xFF.
  private static func nextMarker(in jpeg: Bytes, from offset: Int) -> Int? {
    var offset = offset
    while let found = jpeg.firstIndex(of: 0xff, from: offset), found + 1 < jpeg.count {
      let kind = jpeg[found + 1]
      if kind > 1, kind != 0xff, kind & 0xf8 != 0xd0 { return found }
      offset = found + 1
    }
    return nil
  }

  private static func number(_ bytes: Bytes, _ offset: Int) -> Int {
    Int(bytes[offset]) << 8 | Int(bytes[offset + 1])
  }
}
