/// The depot's answer to an operation.
package enum Verdict: Equatable, Sendable {
  /// A concede makes no revision.
  case accepted(revision: Int?)
  case conflict(ErrorCode)
  case rejected(ErrorCode, faults: [FieldFault] = [])

  package typealias Status = VerdictStatus

  package init(status: Status, code: ErrorCode?, revision: Int?, faults: [FieldFault]) {
    switch status {
    case .accepted: self = .accepted(revision: revision)
    case .conflict: self = .conflict(code ?? .reportConflict)
    case .rejected: self = .rejected(code ?? .reportRejected, faults: faults)
    }
  }

  package var status: Status {
    switch self {
    case .accepted: .accepted
    case .conflict: .conflict
    case .rejected: .rejected
    }
  }

  package var code: ErrorCode? {
    switch self {
    case .accepted: nil
    case .conflict(let code), .rejected(let code, _): code
    }
  }

  package var revision: Int? { if case .accepted(let revision) = self { revision } else { nil } }
  package var faults: [FieldFault] {
    if case .rejected(_, let faults) = self { faults } else { [] }
  }
  package var withoutFaults: Self {
    Self(status: status, code: code, revision: revision, faults: [])
  }

  package var isAccepted: Bool { status == .accepted }

  /// Whether an operation with this verdict waits for a person at the depot to accept or dismiss it
  /// (C3). The depot's index `review` holds just these, and a test keeps the two in step.
  package func waitsForDecision(isOpen: Bool) -> Bool {
    isOpen && (status == .conflict || code == .accessRevoked)
  }
}

/// The depot's three answers to an operation.
public enum VerdictStatus: String, Sendable, JSONConvertible {
  /// It is the report's next revision. Giving up a proposal is accepted too, and makes none.
  case accepted = "ACCEPTED"
  /// The depot has kept it, and a person must settle it.
  case conflict = "CONFLICT"
  /// It is refused.
  case rejected = "REJECTED"
}

extension Verdict: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      status: json.get("status"), code: json.optional("code"), revision: json.optional("revision"),
      faults: json.optional("faults") ?? [])
  }

  package var json: JSONValue {
    .sparse([
      "status": status, "code": code, "revision": revision, "faults": faults.isEmpty ? nil : faults,
    ])
  }
}
