import SatchelArchive
import SatchelCore

extension TrustedDepot: JSONRepresentable {
  package var json: JSONValue {
    .record(["depotId": id, "name": name, "fingerprint": fingerprint, "trusted": isTrusted])
  }
}

extension DepotProgress: JSONRepresentable {
  package var json: JSONValue {
    depot.json.adding(
      .record([
        "reports": current.reports, "entries": current.length, "lastHeard": depot.lastHeard,
        "behind": isBehind, "quiet": isQuiet, "entriesBehind": entriesBehind,
        "recordsMissing": missingRecords, "photosMissing": missingPhotos, "forked": isForked,
        "histories": histories, "strayCheckpoint": depot.stray, "planned": plan.planned,
        "done": plan.done, "overdue": plan.overdue,
      ]))
  }
}

extension DepotProgress.Summary: JSONRepresentable {
  package var json: JSONValue {
    .record([
      "number": number, "state": history.state, "entries": history.length,
      "forkedAt": number == 1 ? nil : history.forkedAt, "lastEntry": lastEntry,
      "restored": restored,
      "acceptances": history.acceptances,
    ])
  }
}

extension ArchivedFile: JSONRepresentable {
  package var json: JSONValue {
    JSONValue.record([
      "path": path, "status": status, "code": problem?.code, "message": problem?.message,
      "hint": problem?.forCommandLine.hint, "depotId": depotID, "depot": depotName,
    ]).adding(tally.json)
  }
}

extension ArchiveImportResult: JSONRepresentable {
  package var json: JSONValue {
    tally.json.adding(
      .record([
        "files": files, "receipts": receipts, "refills": refills,
        "warnings": warnings.map(\.forCommandLine),
      ]))
  }
}
