import SatchelCore
import SatchelHTTP

/// A request. Its body is there only once its head has been let in.
package struct Request: Sendable {
  package let method: String
  package let path: String
  /// By lower-case name.
  package let headers: [String: String]
  package private(set) var parameters: [(name: String, value: String)]
  /// Which browser it is from, on a server that tells them apart.
  package var visitor = ""
  /// Whose that browser is, if it is on the local network.
  package var colleague: Colleague?
  /// The address that it comes from.
  package internal(set) var client = ""
  package private(set) var body: any SharedSource = MemorySource([])

  init(method: String, path: String, headers: [String: String], query: [(String, String)]) {
    self.method = method
    self.path = path
    self.headers = headers
    parameters = query
  }

  /// Zero if it is sent in chunks.
  var announcedSize: Int { headers["content-length"].map { Int($0) ?? .max } ?? 0 }

  package subscript(name: String) -> String? { parameters.first { $0.name == name }?.value }

  package func all(_ name: String) -> [String] {
    parameters.filter { $0.name == name }.map(\.value)
  }
  mutating func receive(_ body: any SharedSource) { self.body = body }

  /// Takes the fields of a posted form as parameters.
  package mutating func readForm() throws {
    guard headers["content-type"]?.hasPrefix("application/x-www-form-urlencoded") == true else {
      return
    }
    for pair in try body.allBytes().split(separator: UInt8(ascii: "&")) {
      let name = pair.prefix { $0 != UInt8(ascii: "=") }
      let value = pair.dropFirst(name.count + 1)
      parameters.append((URLCoding.decode(formField: name), URLCoding.decode(formField: value)))
    }
  }
}
