import SatchelCore

/// The words of the protocol that ODK's apps and servers speak.
enum OpenRosa {
  static let versionHeader = "X-OpenRosa-Version"
  static let lengthHeader = "X-OpenRosa-Accept-Content-Length"
  static let xmlPart = "xml_submission_file"
  /// Says that more files will follow in another POST.
  static let incompletePart = "*isIncomplete*"
}

extension Response {
  /// A client ends a POST before it would pass this, unless one file alone does.
  private static let advertisedBytes = 100_000_000

  /// Collect takes `text/xml` and no other type. `HTML` escapes text as XML needs it too.
  init(openRosa document: HTML, status: Int = 200) {
    let declaration: HTML = #"<?xml version="1.0" encoding="UTF-8"?>"#
    self.init(
      status == 204 ? [] : declaration.bytes + document.bytes, type: "text/xml; charset=utf-8",
      status: status)
    headers[OpenRosa.versionHeader] = "1.0"
    headers[OpenRosa.lengthHeader] = String(Self.advertisedBytes)
  }

  /// The phone shows the message to its person.
  init(telling message: String, status: Int) {
    let nature = status < 300 ? "submit_success" : "error"
    self.init(
      openRosa:
        #"<OpenRosaResponse xmlns="http://openrosa.org/http/response"><message nature="\#(nature)">\#(message)</message></OpenRosaResponse>"#,
      status: status)
  }
}
