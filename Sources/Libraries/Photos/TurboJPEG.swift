internal import CTurboJPEG
import SatchelCore

enum TurboJPEG {
  /// Decodes at the smallest scale in eighths that is large enough, so that a large photo is
  /// never whole in memory. Nil if it cannot be decoded without loss.
  static func decode(
    _ original: Bytes, _ outline: JPEGOutline, atLeast size: (width: Int, height: Int)
  ) -> Raster? {
    let jpeg = outline.withoutQuirks(original)
    guard let handle = tjInitDecompress() else { return nil }
    defer { tjDestroy(handle) }
    var header: (width: Int32, height: Int32, sampling: Int32, colours: Int32) = (0, 0, 0, 0)
    tjDecompressHeader3(
      handle, jpeg, UInt(jpeg.count), &header.width, &header.height, &header.sampling,
      &header.colours)
    guard Int(header.width) == outline.width, Int(header.height) == outline.height else {
      return nil
    }
    func scaled(_ length: Int, _ eighths: Int) -> Int {
      (length * eighths).dividedRoundingUp(by: 8)
    }
    let eighths =
      (1...8).first {
        scaled(outline.width, $0) >= size.width && scaled(outline.height, $0) >= size.height
      } ?? 8
    let channels = outline.components == 4 ? 4 : outline.components == 1 ? 1 : 3
    var raster = Raster(
      width: scaled(outline.width, eighths), height: scaled(outline.height, eighths),
      channels: channels)
    let status = tjDecompress2(
      handle, jpeg, UInt(jpeg.count), &raster.samples, Int32(raster.width), 0, Int32(raster.height),
      format(channels), TJFLAG_LIMITSCANS)
    // Many phones pad the end of the picture. Nothing follows that, so it hides no other warning.
    let message = String(cString: tjGetErrorStr2(handle))
    let isOnlyPadded =
      tjGetErrorCode(handle) == TJERR_WARNING.rawValue
      && message.hasSuffix("extraneous bytes before marker 0xd9")
    guard status == 0 || isOnlyPadded else { return nil }
    return channels == 4 ? raster.asRGB() : raster
  }

  static func encode(_ raster: Raster, quality: Int) -> Bytes? {
    guard let handle = tjInitCompress() else { return nil }
    var output: UnsafeMutablePointer<UInt8>? = nil
    var size: UInt = 0
    defer {
      tjFree(output)
      tjDestroy(handle)
    }
    let sampling = Int32((raster.channels == 1 ? TJSAMP_GRAY : TJSAMP_420).rawValue)
    let status = tjCompress2(
      handle, raster.samples, Int32(raster.width), 0, Int32(raster.height), format(raster.channels),
      &output, &size, sampling, Int32(quality), 0)
    return status == 0 ? Bytes(UnsafeBufferPointer(start: output, count: Int(size))) : nil
  }

  private static func format(_ channels: Int) -> Int32 {
    (channels == 1 ? TJPF_GRAY : channels == 3 ? TJPF_RGB : TJPF_CMYK).rawValue
  }
}
