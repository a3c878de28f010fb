import SatchelCore
import SatchelDepot
import SatchelTables

extension FuzzTarget {
  /// Lists, and the tables by which the office corrects.
  static let lists = [
    FuzzTarget(name: "list") {
      try $0.files("wells.csv", "well-media/wells.csv") + [
        Bytes("name;label;dug;depth;__state\nw1;One;04/03/2027;1,200;s00\nw2;Two;25/03/2027;3,5;\n")
      ]
    } run: { bytes in
      _ = try? Table.list(saved: bytes, columns: ["name", "label"], encoding: nil)
      let exported = [
        "007", "50%", "2027-03-04", "2027-03-04T23:59:59.700+03:00", "14:30:05", "3/4",
      ]
      for (_, row) in try Table.entities(saved: bytes).rows.items.prefix(20) {
        for index in row.cells.indices.prefix(20) {
          for text in exported + [row.cells[0].text] { _ = row.isUntouched(index, text) }
        }
      }
    },
    FuzzTarget(name: "corrections") { _ in
      let id = "01a0a0a0-0000-7000-8000-000000000001"
      return [Bytes("reportId,revision,key,parentKey,flow\n\(id),1.0,\(id)/r[2],\(id),3\n")]
    } run: { bytes in
      if let condition = try? AnswerCondition(parsing: bytes.text) {
        precondition(!condition.field.isEmpty)
      }
      _ = try CorrectionTable(saved: bytes, ReadingOptions()).reports
    },
    // The input is all that has happened to one row, a change on each line.
    FuzzTarget(name: "entity") { _ in
      let changes = [
        #""create":true,"key":"0000000000000001""#,
        #""key":"0000000000000002","base":["0000000000000001"]"#,
        #""key":"0000000000000003","version":2,"trunk":1,"branch":"b","step":1"#,
      ]
      let settlement =
        #","settlement":{"property":"label","kept":"0000000000000003","dropped":"0000000000000002"}"#
      let lines = zip(changes + [#""key":"0000000000000004""#], ["", "", "", settlement]).map {
        link, more in
        #"{"by":"a","time":"2027-03-04T00:00:00Z","change":{"list":"l","name":"n","values":{"label":"\#(link.count)"},\#(link)}\#(more)}"#
      }
      return [Bytes(lines.joined(separator: "\n"))]
    } run: { bytes in
      var events: [EntityEvent] = []
      for (place, line) in bytes.split(separator: .lineFeed).prefix(100).enumerated() {
        var event = try EntityEvent(json: JSONValue(parsing: Bytes(line)))
        event.place = place
        events.append(event)
      }
      // A depot and an archive gather them in different orders.
      precondition(EntityHistory(events).row == EntityHistory(events.reversed()).row)
    },
  ]
}
