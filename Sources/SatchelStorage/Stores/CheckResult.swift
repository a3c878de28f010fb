import SatchelCore

/// What checking a store found. A check goes on after a fault, so that it lists them all.
package struct CheckResult: Sendable, JSONRepresentable {
  package private(set) var faults: [FieldFault] = []
  package var operations = 0
  package var photos = 0

  package init() {}

  package mutating func fault(_ subject: String, _ reason: String) {
    faults.append(FieldFault(subject, reason))
  }

  /// Runs one part of a check. If that part cannot go on, that is one more fault.
  package mutating func part(_ subject: String, _ body: (inout Self) throws -> Void) throws {
    do { try body(&self) } catch let error as SatchelError where error.code != .cancelled {
      fault(subject, error.message)
    }
  }

  package var json: JSONValue {
    .record([
      "ok": faults.isEmpty, "operations": operations, "photos": photos,
      "faults": faults.map { JSONValue.record(["subject": $0.field, "message": $0.reason]) },
    ])
  }
}

extension PhotoStore.Condition {
  /// Nil if there is nothing wrong.
  package var fault: String? {
    switch self {
    case .whole: nil
    case .missing: "its file is missing"
    case .altered: "its file does not match its hash"
    case .unreadable(let reason): reason
    }
  }
}
