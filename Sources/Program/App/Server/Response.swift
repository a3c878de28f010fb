import SatchelCore

package struct Response {
  package var status = 200
  package var headers: [String: String]
  package let body: any ByteSource

  package init(_ body: any ByteSource, type: String, status: Int = 200) {
    self.body = body
    headers = ["Content-Type": type]
    self.status = status
  }

  package init(_ body: Bytes, type: String, status: Int = 200) {
    self.init(MemorySource(body), type: type, status: status)
  }

  package init(json: JSONValue, status: Int = 200) {
    self.init(json.line, type: "application/json", status: status)
  }
  package init(refusing status: Int, _ reason: String) {
    self.init(Bytes(reason + "\n"), type: "text/plain; charset=utf-8", status: status)
  }

  package init(redirect address: String) {
    self.init([], type: "text/plain", status: 303)
    headers["Location"] = address
  }

  /// A file to save. It is never shown, whatever it holds.
  package init(download body: any ByteSource, stem: String, fileExtension: String) {
    self.body = body
    headers = [
      "Content-Type": "application/octet-stream",
      "Content-Security-Policy": "sandbox; default-src 'none'",
      "Content-Disposition":
        "attachment; filename=\"\(SafeNames.stem(from: stem)).\(fileExtension)\"",
    ]
  }

}
