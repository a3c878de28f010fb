import Synchronization

/// The forms that have been parsed, by their hashes. A published form never changes, so a server
/// need not parse every version again for each request. Threads share it.
package final class FormCache: Sendable {
  /// One version can hold lists of many megabytes, and a form can have a new version each week.
  private static let mostLogicBytes = 30_000_000

  private let forms = Mutex<[Digest: Form]>([:])
  /// The one that was used last comes last.
  private let logics = Mutex<[any FormLogic]>([])
  /// The last state that was asked for of each entity list, by its name.
  private let tables = Mutex<[String: EntityTable]>([:])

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

  package func table(of list: String, stamp: Bytes, orElse make: () throws -> EntityTable) rethrows
    -> EntityTable
  {
    if let table = tables.withLock({ $0[list] }), table.stamp == stamp { return table }
    let table = try make()
    tables.withLock { $0[list] = table }
    return table
  }

  func logic(ofFormWithHash hash: Digest, orElse make: () throws -> any FormLogic) rethrows
    -> any FormLogic
  {
    let kept = logics.withLock { logics -> (any FormLogic)? in
      guard let index = logics.lastIndex(where: { $0.form.hash == hash }) else { return nil }
      logics.append(logics.remove(at: index))
      return logics.last
    }
    if let kept { return kept }
    let logic = try make()
    logics.withLock { logics in
      logics = logics.filter { $0.form.hash != hash } + [logic]
      while logics.count > 2, logics.reduce(0, { $0 + $1.bytesInMemory }) > Self.mostLogicBytes {
        logics.removeFirst()
      }
    }
    return logic
  }
}
