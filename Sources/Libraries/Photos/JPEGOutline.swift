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
  /// The segments before the first scan that a decoder needs.
  private var tables: [Range<Int>] = []
  private var scanHeaders: [Range<Int>] = []
  private var isSequential = false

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
      // Not translated: this marks a segment.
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
        isSequential = kind & 3 < 2
      }
      if kind == 0xda, body.count >= 3 { scanHeaders.append(marker..<end) }
      // Of the applications' segments, only Adobe's bears on the pixels.
      if scanHeaders.isEmpty, kind & 0xf0 != 0xe0 || kind == 0xee { tables.append(marker..<end) }
      offset = end
    }
  }

  /// The same picture, without the harmless slips in its headers that many phones make. TurboJPEG
  /// tells only of a file's first warning, so one of those would hide real damage.
  func withoutQuirks(_ jpeg: Bytes) -> Bytes {
    guard let start = scanHeaders.first?.lowerBound else { return jpeg }
    var tidy = ([0..<2] + tables).flatMap { jpeg[$0] }
    let shift = tidy.count - start
    tidy += jpeg[start...]
    for header in scanHeaders where isSequential {
      // Such a scan has every coefficient, whatever its header says.
      tidy.replaceSubrange(
        header.upperBound + shift - 3..<header.upperBound + shift, with: [0, 63, 0])
    }
    return tidy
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
