import SatchelCore
import SatchelPlatform

/// All that the device knows of one report.
public struct DeviceReportDetail: Sendable, JSONRepresentable {
  /// The report as a list shows it.
  public let summary: ReportSummary
  package let rules: ReportRules
  /// The draft, or else the version that the person sees as theirs.
  package let content: ReportContent
  /// The photos of the draft or the person's version, and then any that an app with no keys added.
  public let photos: [Photo]
  package let draft: Draft?
  /// The answers in the depot's version, if it has one.
  public let headPayload: JSONValue?
  /// What is wrong with a draft, or why the depot rejected the report.
  public let faults: [FieldFault]
  /// Both versions side by side, if it is in conflict.
  public let comparison: Comparison?
  /// Its operations, in the order in which the device came by them.
  public let history: [HistoryItem]
  /// The files of the photos that this device has. A locked device's are encrypted, and not given.
  package let paths: [Digest: Path]

  package var form: Form { rules.form }

  /// The answers in the draft, or else in the version that the person sees as theirs.
  public var payload: JSONValue { content.payload }
  /// The version of its form that those answers are on.
  public var formVersion: Int { form.version }
  /// Earlier answers for which its draft's form version has no place. They stay in the history.
  public var answersLeftBehind: JSONObject { draft?.leftBehind ?? [:] }
  /// Which of the form's steps its draft is on, from 0, or nil if it has no draft.
  public var step: Int? { draft?.step }

  package var json: JSONValue {
    let photos = photos.map {
      $0.json.adding(.record(["reduced": $0.isReduced, "path": paths[$0.sha256]]))
    }
    return summary.json.adding(
      .record([
        "schemaVersion": form.version, "payload": content.payload, "photos": photos,
        "serverPayload": headPayload,
        "faults": faults, "step": draft?.step, "leftBehind": draft?.leftBehind,
        "comparison": comparison, "history": history,
      ]))
  }
}
