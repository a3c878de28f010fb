import SatchelCore

/// A row's history in words, for the screens and the command line.
extension Entities.Detail {
  package struct Step: Sendable, JSONRepresentable {
    package let event: EntityEvent
    package let words: String

    package var json: JSONValue {
      .sparse([
        "time": event.time, "by": event.by, "reportId": event.report?.id,
        "account": event.report?.account,
        "what": words, "values": event.change.values, "reason": event.reason, "void": event.isVoid,
      ])
    }
  }

  /// Oldest first.
  package var steps: [Step] {
    let waiting = Set(history.disputes.filter { $0.property == nil }.map(\.event.key))
    return history.events.map {
      Step(event: $0, words: words(for: $0, isWaiting: waiting.contains($0.key)))
    }
  }

  /// What a person has to decide on.
  package func question(on dispute: EntityHistory.Dispute) -> String {
    let author = dispute.event.by
    switch dispute.cause {
    case .rival(let property, let value, let shown):
      let other = history.event(withKey: shown)?.by ?? ""
      return tr(
        "\(author) has set \(property) to \(Self.quoted(value)), without having seen that \(other) had set it to \(Self.quoted(history.row?[property] ?? ""))."
      )
    case .baseGone:
      return tr(
        "\(author) has built on a report that is now void or erased. \(Self.values(of: dispute.event))"
      )
    case .baseLate:
      return tr(
        "\(author) has built on a report that has not come yet. \(Self.values(of: dispute.event))")
    }
  }

  package func json(of dispute: EntityHistory.Dispute) -> JSONValue {
    let property = dispute.property
    return .sparse([
      "list": list.name, "name": name, "label": label, "change": dispute.event.key,
      "property": property,
      "now": property.flatMap { history.row?[$0] },
      "proposed": property.flatMap { dispute.event.change.values[$0] },
      "reportId": dispute.event.report?.id, "late": !dispute.isConflict,
      "message": question(on: dispute),
    ])
  }

  private func words(for event: EntityEvent, isWaiting: Bool) -> String {
    if let settlement = event.settlement {
      guard let property = settlement.property else {
        return settlement.kept == nil
          ? tr("Dismissed a change that was waiting.") : tr("Accepted a change that was waiting.")
      }
      let kept = settlement.kept.flatMap(history.event(withKey:))?.change.values[property]?.string
      return kept.map { tr("Settled \(property) as \(Self.quoted($0)).") }
        ?? tr("Settled \(property).")
    }
    let values = Self.values(of: event)
    if event.isVoid { return tr("No longer counts. \(values)") }
    if isWaiting { return tr("Waits. \(values)") }
    if history.wasDismissed(event) { return tr("Was dismissed. \(values)") }
    return event.key == history.maker?.key ? tr("Made the row. \(values)") : values
  }

  private static func values(of event: EntityEvent) -> String {
    let given = event.change.values.members.filter { !event.change.creates || $1 != "" }
    return given.map { "\($0): \(quoted($1.string ?? ""))" }.joined(separator: ", ").abridged(
      to: 1000)
  }

  private static func quoted(_ text: String) -> String {
    text.isEmpty ? tr("nothing") : tr("“\(text.abridged(to: 200))”")
  }
}
