import SatchelApp
import SatchelCore

extension CollectResult: JSONRepresentable {
  package var json: JSONValue {
    .record([
      "added": added, "repeats": repeats, "drafts": drafts,
      "reports": reports.map {
        JSONValue.record(["instanceId": $0.instanceID, "reportId": $0.reportID])
      },
      "warnings": warnings.map(\.forCommandLine),
    ])
  }
}

extension ForwardResult: JSONRepresentable {
  package var json: JSONValue {
    let problems = problems.map {
      JSONValue.record([
        "reportId": $0.reportID, "instanceId": $0.instanceID, "status": $0.status,
        "code": $0.error.code,
        "message": $0.error.message, "hint": $0.error.forCommandLine.hint,
      ])
    }
    let forms = formsLeftOut.sorted { $0.key < $1.key }.map {
      JSONValue.record(["formId": $0, "reports": $1])
    }
    return .record([
      "sent": sent, "repeats": repeats, "problems": problems, "void": void, "formsLeftOut": forms,
    ])
  }
}
