import Synchronization

/// The forms that have been parsed, by their hashes. A published form never changes, so a server
/// need not parse every version again for each request. Threads share it.
package final class FormCache: Sendable {
  private let forms = Mutex<[Digest: Form]>([:])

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
}
