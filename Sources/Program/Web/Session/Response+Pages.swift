import SatchelApp
import SatchelCore

extension Response {
  init(_ html: HTML, status: Int = 200) {
    self.init(html.bytes, type: "text/html; charset=utf-8", status: status)
  }
  /// An attachment is shown only if its own bytes say that it is a plain picture.
  init(photo: Photo, content: any ByteSource, thumbnailBy shrinker: (any PhotoShrinker)?) throws {
    let type = try MediaType.of(content)
    var content = content
    let largestToShrink = 50_000_000
    if type == .jpeg, content.size < largestToShrink,
      case .reduced(let small)? = try? shrinker?.shrink(
        content.allBytes(), maxEdge: 480, quality: 75)
    {
      content = MemorySource(small)
    }
    self.init(
      download: content, stem: photo.stem,
      fileExtension: type.fileExtension(forFileNamed: photo.name))
    guard type.isViewable else { return }
    headers["Content-Type"] = type.name
    headers["Content-Disposition"] = nil
  }

  /// A picture or sound for a label. Opened by itself it is only saved, whatever it holds.
  init(formMedia bytes: Bytes, named name: String) throws {
    let content = MemorySource(bytes)
    let type = try MediaType.of(content)
    self.init(download: content, stem: name, fileExtension: type.fileExtension)
    headers["Content-Type"] = name.lowercased().hasSuffix(".svg") ? "image/svg+xml" : type.name
  }
}
