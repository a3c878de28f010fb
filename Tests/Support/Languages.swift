import SatchelCore
import SatchelPlatform

let translations = ["ar", "es", "fr", "sw"]

/// Runs `body` for a reader of that language, three hours ahead of UTC.
func speaking<Value>(_ code: String, _ body: () throws -> Value) throws -> Value {
  try speaking(Language(code: code), body)
}

func speaking<Value>(_ language: Language, _ body: () throws -> Value) rethrows -> Value {
  try Reader.$current.withValue(Reader(language) { _ in 180 }, operation: body)
}

extension Language {
  convenience init(code: String) throws {
    try self.init(code: code, po: (projectFolder / "Languages/\(code).po").bytes.text)
  }

  /// The translation of a message with no arguments.
  subscript(english: String) -> String { speaking(self) { english.translated } }
}
