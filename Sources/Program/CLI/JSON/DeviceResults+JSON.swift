import SatchelCore
import SatchelDevice

extension ExportResult: JSONRepresentable {
  package var json: JSONValue {
    .record([
      "files": files, "operations": operations, "photos": photos, "bytes": bytes,
      "alreadyThere": alreadyThere,
      "remaining": remainingReportCount, "warnings": warnings.map(\.forCommandLine),
    ])
  }
}

extension SyncResult: JSONRepresentable {
  package var json: JSONValue {
    received.json.adding(sent.json).adding(
      .record([
        "warnings": warnings.map(\.forCommandLine), "code": setback?.code,
        "message": setback?.message,
        "hint": setback?.forCommandLine.hint,
      ]))
  }
}

extension ReceiveResult: JSONRepresentable {
  package var json: JSONValue {
    let refused = refused.map {
      JSONValue.record([
        "path": $0.path, "code": $0.error.code, "message": $0.error.message,
        "hint": $0.error.forCommandLine.hint,
      ])
    }
    return .record([
      "receipts": receiptCount, "stale": stale, "refused": refused,
      "reportsRemoved": reportsRemoved,
      "counts": counts, "warnings": warnings.map(\.forCommandLine),
    ])
  }
}

extension DeviceStatus: JSONRepresentable {
  package var json: JSONValue {
    .record([
      "counts": counts, "lastReceipt": syncState.lastReceipt, "depotTime": syncState.depotTime,
      "revoked": syncState.isRevoked,
      "role": syncState.role, "photosMissing": pending.reduce(0) { $0 + $1.missingPhotoCount },
      "attention": reportsNeedingAttention,
      "openAssignments": openAssignments, "settings": syncState.settings,
      "warnings": warnings.map(\.forCommandLine),
    ])
  }
}
