import SatchelCore
import SatchelDepot

extension AssignmentChanges: JSONRepresentable {
  package var json: JSONValue {
    .record([
      "added": added, "changed": changed, "stillCancelled": stillCancelled,
      "reassigned": reassigned.map {
        JSONValue.record(["id": $0.id, "from": $0.from, "to": $0.to])
      },
      "replaced": replaced.map {
        JSONValue.record(["id": $0.id, "column": $0.column, "from": $0.old, "to": $0.new])
      },
      "reopened": reopened, "unchanged": unchanged, "newAccounts": newAccounts,
      "warnings": warnings.map(\.forCommandLine),
    ])
  }
}

extension ImportedFile: JSONRepresentable {
  package var json: JSONValue {
    JSONValue.record([
      "path": path, "status": status, "code": problem?.code, "message": problem?.message,
      "hint": problem?.forCommandLine.hint,
      "deviceId": deviceID, "account": account,
    ]).adding(tally.json)
  }
}

extension ImportResult: JSONRepresentable {
  package var json: JSONValue {
    tally.json.adding(
      .record([
        "files": files, "receipts": receipts, "archiveReceipts": archiveReceipts,
        "refilled": refilled,
        "warnings": warnings.map(\.forCommandLine),
      ]))
  }
}

extension TableExport: JSONRepresentable {
  package var json: JSONValue {
    .record([
      "rows": rowCount, "unvisited": unvisitedCount, "gone": goneCount, "waiting": waitingCount,
      "repeats": repeatFiles, "cursor": cursor,
      "photos": photos,
      "warnings": warnings.map(\.forCommandLine),
    ])
  }
}

extension BackupResult: JSONRepresentable {
  package var json: JSONValue {
    .record([
      "path": path, "checkpoint": checkpoint, "photos": photos, "photosCopied": photosCopied,
      "holdsKeys": true, "encrypted": isEncrypted, "warnings": warnings.map(\.forCommandLine),
    ])
  }
}

extension DepotStatus: JSONRepresentable {
  package var json: JSONValue {
    .record([
      "reports": reports, "openAssignments": openAssignments, "awaitingDecision": awaitingDecision,
      "photosMissing": missingPhotoCount, "devices": devices.count, "quiet": quietDevices,
      "neverHeard": neverHeard,
      "flagged": devices.filter { !$0.flags.isEmpty }, "waiting": waiting,
      "openInvites": openInvites.map(\.asInvite),
      "checkpoint": checkpoint, "lastBackup": lastBackup, "lastStamp": lastStamp,
      "warnings": warnings.map(\.forCommandLine),
    ])
  }
}

extension CheckResult: JSONRepresentable {
  package var json: JSONValue {
    .record([
      "ok": faults.isEmpty, "operations": operations, "photos": photos,
      "faults": faults.map(\.forCommandLine.asFinding),
    ])
  }
}
