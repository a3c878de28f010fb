import SatchelCore

struct StoredReport: Sendable {
  let number: Int
  let id: ReportID
  let formID: String
  let assignmentID: String?
  let assignmentHash: Digest?
  let head: Int?
  let shownHead: Int?
  let state: ReportState
  let code: ErrorCode?
  let hasDraft: Bool

  var situation: ReportSituation { ReportSituation(state, code) }
}
