import SatchelCore

/// A value in an age header that can be read with no key. It is a stanza with an empty body, which
/// every age reader passes over. A file that is locked by a passphrase can have none.
package struct AgeNote: Sendable {
  let stanza: String

  /// Both are printable ASCII with no spaces.
  package init(name: String, value: String) { stanza = "-> \(name) \(value)\n\n" }

  /// Nothing vouches for it.
  package static func value(named name: String, in file: any ByteSource) -> String? {
    (try? AgeHeader(parsing: file.bytes(at: 0, count: 1024)))?.note(named: name)
  }
}
