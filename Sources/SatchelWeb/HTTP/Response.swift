import SatchelCore

struct Response {
  var status = 200
  var headers: [String: String]
  let body: any ByteSource

  init(_ body: any ByteSource, type: String, status: Int = 200) {
    (self.body, headers, self.status) = (body, ["Content-Type": type], status)
  }

  init(_ body: Bytes, type: String, status: Int = 200) {
    self.init(MemorySource(body), type: type, status: status)
  }

  init(_ html: HTML, status: Int = 200) {
    self.init(html.bytes, type: "text/html; charset=utf-8", status: status)
  }
  init(json: JSONValue, status: Int = 200) {
    self.init(json.line, type: "application/json", status: status)
  }
  init(refusing status: Int, _ reason: String) {
    self.init(Bytes(reason + "\n"), type: "text/plain; charset=utf-8", status: status)
  }

  init(redirect address: String) {
    self.init([], type: "text/plain", status: 303)
    headers["Location"] = address
  }

  /// A file to save. It is never shown, whatever it holds.
  init(download body: any ByteSource, stem: String, fileExtension: String) {
    self.body = body
    headers = [
      "Content-Type": "application/octet-stream",
      "Content-Security-Policy": "sandbox; default-src 'none'",
      "Content-Disposition":
        "attachment; filename=\"\(SafeNames.stem(from: stem)).\(fileExtension)\"",
    ]
  }

  /// An attachment is shown only if its own bytes say that it is a plain picture.
  init(photo: Photo, content: any ByteSource, thumbnailBy shrinker: (any PhotoShrinker)?) throws {
    let type = try MediaType.of(content)
    var content = content
    if type == .jpeg, content.size < 50_000_000,
      case .reduced(let small)? = try? shrinker?.shrink(
        content.allBytes(), maxEdge: 480, quality: 75)
    {
      content = MemorySource(small)
    }
    self.init(download: content, stem: photo.stem, fileExtension: type.fileExtension)
    guard type.isViewable else { return }
    (headers["Content-Type"], headers["Content-Disposition"]) = (type.name, nil)
  }
}
