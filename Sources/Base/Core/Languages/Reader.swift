/// The person at a screen, for whom `tr` words things.
///
/// The screens set one for each request, and work on other threads inherits it. With none, as on the
/// command line and in the API, words are English and times are UTC.
package struct Reader: Sendable {
  @TaskLocal package static var current: Reader?

  package let language: Language
  /// By how many minutes their time zone is ahead of UTC at some time.
  let zoneOffset: @Sendable (Timestamp) -> Int

  package init(_ language: Language, zoneOffset: @escaping @Sendable (Timestamp) -> Int) {
    self.language = language
    self.zoneOffset = zoneOffset
  }
}

/// Words that are stored, signed or sent must not depend on who happened to be at the screen.
package func forTheRecord<Value>(_ body: () throws -> Value) rethrows -> Value {
  try Reader.current == nil ? body() : Reader.$current.withValue(nil, operation: body)
}

extension [FieldFault] {
  /// Faults from the record, in the reader's words where `find` comes upon them again.
  package func translated(byFinding find: () -> [FieldFault]) -> Self {
    guard !isEmpty, Reader.current != nil else { return self }
    let found = Dictionary(zip(forTheRecord(find), find())) { first, _ in first }
    return map { found[$0] ?? FieldFault($0.field, $0.reason.translated) }
  }
}
