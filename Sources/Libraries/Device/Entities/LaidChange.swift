import SatchelCore

/// A change in one of the device's finished reports, which its lists show until the depot's do (L2).
struct LaidChange: Sendable, JSONConvertible {
  let change: EntityChange
  /// What the depot's row has had from its report already, if this is a correction.
  let accepted: JSONObject?
  /// The number of its report on this device.
  let report: Int

  init(_ change: EntityChange, accepted: JSONObject?, report: Int) {
    self.change = change
    self.accepted = accepted
    self.report = report
  }

  init(json: JSONValue) throws {
    try self.init(
      json.get("change"), accepted: json.optional("accepted"), report: json.get("report"))
  }

  var json: JSONValue { .sparse(["change": change, "accepted": accepted, "report": report]) }
}

extension [LaidChange] {
  /// The depot's row as these changes leave it.
  func laid(over sent: EntityRow?) -> EntityRow? {
    // A phone can send its forms in any order, and each says which version it builds on.
    let ordered = sorted {
      ($0.change.link.version, $0.change.creates ? 0 : 1, $0.report)
        < ($1.change.link.version, $1.change.creates ? 0 : 1, $1.report)
    }
    var row = sent
    for laid in ordered {
      let change = laid.change
      if row == nil, change.creates {
        row = EntityRow(name: change.name)
        row?.apply(change)
      } else if let accepted = laid.accepted {
        // A correction must not undo what later visits have found.
        for (property, value) in change.values.members
        where row?[property] == accepted[property]?.string {
          row?[property] = value.string ?? ""
        }
      } else if row?.heads.contains(change.link.key) == false {
        row?.apply(change)
      }
    }
    return row
  }
}
