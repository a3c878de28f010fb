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
  /// Of an amendment: when the report was filled in.
  var filledAt: LocalTime?
  /// Of an amendment: the hashes of the operations that it starts from. A merge has two.
  var origins: [Digest] = []

  package var content: ReportContent {
    get { ReportContent(payload: payload, photos: photos) }
    set { (payload, photos) = (newValue.payload, newValue.photos) }
  }

  /// On an XForm, the answer to a question for a photo is that photo's name, and goes with it.
  package mutating func remove(_ removed: [Photo], on form: Form) {
    photos.removeAll(where: removed.contains)
    for photo in removed where form.needsEngine {
      guard let place = photo.field?.split(separator: ".").map(String.init),
        payload.value(at: place)?.string == photo.name
      else { continue }
      payload = payload.putting(nil, at: place[...])
    }
  }
}

extension Draft {
  package init(on form: Form, answers: JSONValue) {
    self.init(formHash: form.hash, payload: answers)
  }
}

extension Draft: JSONConvertible {
  package init(json: JSONValue) throws {
    formHash = try json.get("formHash")
    payload = try json.get("payload")
    photos = try json.get("photos")
    step = try json.get("step")
    leftBehind = try json.get("leftBehind")
    filledAt = try json.optional("filledAt")
    base = try (json.optional("baseOperation") as OperationID?).map {
      ReportOperation.Base(
        id: $0, hash: try json.get("baseHash"), revision: try json.optional("baseRevision"))
    }
    origins = try json.optional("origins") ?? [base?.hash].compactMap { $0 }
  }

  package var json: JSONValue {
    .record([
      "formHash": formHash, "payload": payload, "photos": photos, "step": step,
      "leftBehind": leftBehind, "filledAt": filledAt, "origins": origins,
      "baseOperation": base?.id, "baseHash": base?.hash, "baseRevision": base?.revision,
    ])
  }
}
