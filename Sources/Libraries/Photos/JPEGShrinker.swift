import SatchelCore

/// Makes reduced copies with TurboJPEG. The pixels are not turned: EXIF and XMP are copied, and
/// the orientation holds for the copy as it did for the original.
package struct JPEGShrinker: PhotoShrinker {
  package init() {}

  package func shrink(_ jpeg: Bytes, maxEdge: Int?, quality: Int) throws -> ShrinkOutcome {
    let outline = JPEGOutline(jpeg)
    let pixels = outline.width * outline.height
    let needsShrinking = maxEdge.map { max(outline.width, outline.height) > $0 } ?? false
    if needsShrinking { try Limit.photoPixels.check(pixels) }
    guard outline.isComplete else { return .faulty(tr("is cut off or damaged")) }
    guard let maxEdge, needsShrinking, pixels > 0 else {
      let isWhole =
        pixels > Limit.photoPixels.maximum
        || TurboJPEG.decode(jpeg, outline, atLeast: (1, 1)) != nil
      return isWhole ? .notNeeded : .faulty(tr("cannot be decoded"))
    }
    let longEdge = max(outline.width, outline.height)
    let width = max(1, (outline.width * maxEdge + longEdge / 2) / longEdge)
    let height = max(1, (outline.height * maxEdge + longEdge / 2) / longEdge)
    guard let decoded = TurboJPEG.decode(jpeg, outline, atLeast: (width, height)),
      let copy = TurboJPEG.encode(decoded.resized(width: width, height: height), quality: quality)
    else { return .faulty(tr("cannot be decoded")) }
    return .reduced(outline.carryingMetadata(from: jpeg, into: copy))
  }

  package func isWhole(_ content: any ByteSource, of type: MediaType) throws -> Bool {
    try PictureOutline(content: content).isWhole(as: type)
  }
}
