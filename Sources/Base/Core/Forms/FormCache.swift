import Synchronization

/// The forms that have been parsed, by their hashes. A published form never changes, so a server
/// need not parse every version again for each request. Threads share it.
package final class FormCache: Sendable {
  private let forms = Mutex<[Digest: Form]>([:])
  /// The one that was used last comes last. Each can hold lists of many megabytes.
  private let logics = Mutex<[any FormLogic]>([])

  package init() {}

  package func form(withHash hash: Digest, orElse parse: () throws -> Form) rethrows -> Form {
    if let form = forms.withLock({ $0[hash] }) { return form }
    let form = try parse()
    return forms.withLock { forms in
      // Another thread may have been quicker, and all must get the same instance.
      forms[hash] = forms[hash] ?? form
      return forms[hash] ?? form
    }
  }

  func logic(ofFormWithHash hash: Digest, orElse make: () throws -> any FormLogic) rethrows
    -> any FormLogic
  {
    let mostKept = 6
    let logic = try logics.withLock { $0.first { $0.form.hash == hash } } ?? make()
    logics.withLock { $0 = ($0.filter { $0.form.hash != hash } + [logic]).suffix(mostKept) }
    return logic
  }
}
