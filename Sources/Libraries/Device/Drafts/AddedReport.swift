import SatchelCore

package struct AddedReport: Sendable, JSONRepresentable {
  package let reportID: ReportID
  package let operationID: OperationID

  package var json: JSONValue { .record(["reportId": reportID, "operationId": operationID]) }
}
