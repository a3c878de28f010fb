import SatchelCore

/// The depot's statement that an app with no keys sent it a photo for a report. It makes no
/// revision, so the photo stays with the report whatever its head.
package struct UploadRecord: Sendable, JSONConvertible {
  package let depotId: PartyID
  package let account: String
  package let reportId: ReportID
  package let photo: Photo
  package let time: Timestamp

  package init(depotId: PartyID, account: String, reportId: ReportID, photo: Photo, time: Timestamp)
  {
    (self.depotId, self.account, self.reportId) = (depotId, account, reportId)
    (self.photo, self.time) = (photo, time)
  }

  package init(json: JSONValue) throws {
    try self.init(
      depotId: json.get("depotId"), account: json.get("account"), reportId: json.get("reportId"),
      photo: json.get("photo"), time: json.get("time"))
  }

  package var json: JSONValue {
    .record([
      "v": 1, "depotId": depotId, "account": account, "reportId": reportId, "photo": photo,
      "time": time,
    ])
  }
}
