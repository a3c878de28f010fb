import SatchelCore

/// Something that a ledger entry names by its hash.
package struct NamedRecord: Sendable {
  package enum Kind: String, CaseIterable, Sendable {
    case operation, decision, review, upload, erasure, form, assignment, entity
    /// A photo, an XForm or one of a form's media.
    case file

    /// The hash by which a ledger names such a line. A form is named by that of its text.
    package func hash(of line: Bytes) -> Digest {
      guard self == .form else { return Digest(of: line) }
      return Digest(of: Bytes((try? JSONValue(parsing: line))?["text"]?.string ?? ""))
    }

    /// Where a shipment has such lines. Each file is a member of its own.
    package var section: Section? {
      switch self {
      case .operation: .operations
      case .decision: .decisions
      case .review: .marks
      case .upload: .uploads
      case .erasure: .erasures
      case .form: .forms
      case .assignment: .assignments
      case .entity: .entities
      case .file: nil
      }
    }
  }

  package let kind: Kind
  package let hash: Digest
  package let report: ReportID?
  /// Of the entry. An archive asks for a record again by this.
  package let position: Int

  package init(kind: Kind, hash: Digest, report: ReportID?, position: Int) {
    self.kind = kind
    self.hash = hash
    self.report = report
    self.position = position
  }
}
