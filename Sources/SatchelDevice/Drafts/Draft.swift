import SatchelCore

/// A report being edited. It is saved whole at every edit (D1).
package struct Draft: Sendable {
  package var formHash: Digest
  package var payload: JSONValue
  package var photos: [Photo] = []
  /// Which of the form's steps the person is on, from 0.
  package var step = 0
  /// Answers for which the form has no place since the report moved to its newest version.
  package var leftBehind = JSONObject()
  var base: ReportOperation.Base?
}

extension Draft: JSONConvertible {
  package init(json: JSONValue) throws {
    formHash = try json.get("formHash")
    payload = try json.get("payload")
    photos = try json.get("photos")
    step = try json.get("step")
    leftBehind = try json.get("leftBehind")
    base = try (json.optional("baseOperation") as OperationID?).map {
      ReportOperation.Base(
        id: $0, hash: try json.get("baseHash"), revision: try json.optional("baseRevision"))
    }
  }

  package var json: JSONValue {
    .record([
      "formHash": formHash, "payload": payload, "photos": photos, "step": step,
      "leftBehind": leftBehind,
      "baseOperation": base?.id, "baseHash": base?.hash, "baseRevision": base?.revision,
    ])
  }
}
