import SatchelCore

/// The depot's statement that an app with no keys sent it a photo for a report. It makes no
/// revision, so the photo stays with the report whatever its head.
package struct UploadRecord: Sendable, JSONConvertible {
  package let depotID: PartyID
  package let account: String
  package let reportID: ReportID
  package let photo: Photo
  package let time: Timestamp

  package init(depotID: PartyID, account: String, reportID: ReportID, photo: Photo, time: Timestamp)
  {
    self.depotID = depotID
    self.account = account
    self.reportID = reportID
    self.photo = photo
    self.time = time
  }

  package init(json: JSONValue) throws {
    try self.init(
      depotID: json.get("depotId"), account: json.get("account"), reportID: json.get("reportId"),
      photo: json.get("photo"), time: json.get("time"))
  }

  package var json: JSONValue {
    .record([
      "v": 1, "depotId": depotID, "account": account, "reportId": reportID, "photo": photo,
      "time": time,
    ])
  }
}
