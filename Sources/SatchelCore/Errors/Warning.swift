/// Something that a person should know, although the work went on.
package struct Warning: Hashable, Sendable, JSONRepresentable {
  package let code: ErrorCode
  package let message: String

  package init(_ code: ErrorCode, _ message: String) {
    self.code = code
    self.message = message
  }

  package init(_ error: SatchelError) {
    self.init(error.code, "\(error.message) \(error.hint)")
  }

  package var json: JSONValue { .record(["code": code, "message": message]) }
}
