import SatchelCore

/// What a new report answers.
public struct ReportSubject: Sendable {
  enum Kind {
    case assignment(String)
    case form(String)
  }

  let kind: Kind

  /// The assignment with this ID.
  public static func assignment(_ id: String) -> Self { Self(kind: .assignment(id)) }
  /// No assignment, but just the form with this ID.
  public static func form(_ id: String) -> Self { Self(kind: .form(id)) }
}
