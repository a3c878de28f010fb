import SatchelApp
import SatchelArchive
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

/// What an analyst finds in the tables of one survey, which a phone has filled in.
@Suite(.failsOnHang) struct AnalysisTests {
  private static func survey(
    version: String = "vJan", source: String = "select1", third: String = "Other"
  ) -> Bytes {
    let calculations = [
      "change": "/data/after - 40", "code": "concat('00', 7)", "due": "date(/data/day + 7)",
      "band": "if(/data/after > 5, '1', '-99')",
      "size": "pulldata('crops', 'size', 'name', 'rice')",
    ]
    let binds = calculations.map {
      #"<bind nodeset="/data/\#($0)" type="string" calculate="\#($1)"/>"#
    }
    let items = [("1", "Well"), ("-99", "Unknown"), ("3", third)].map {
      "<item><label>\($1)</label><value>\($0)</value></item>"
    }
    return xform(
      """
      <end/><after/><day/><big/><change/><code/><due/><band/><size/><source/><crop/><crops/><plot/><note/><head/>\
      <place><house jr:template=""><who/><spot/><photo/><room jr:template=""><use/></room></house></place>\
      <meta><audit/><instanceID/></meta>
      """,
      model: """
        <instance id="crops" src="jr://file-csv/crops.csv"/>\(binds.joined())\
        <bind nodeset="/data/end" type="dateTime" jr:preload="timestamp" jr:preloadParams="end"/>\
        <bind nodeset="/data/after" type="int" constraint=". &lt; 100"/><bind nodeset="/data/big" type="int"/>\
        <bind nodeset="/data/day" type="date"/><bind nodeset="/data/plot" type="geoshape"/>\
        <bind nodeset="/data/place/house/spot" type="geopoint"/><bind nodeset="/data/place/house/photo" type="binary"/>\
        <bind nodeset="/data/meta/audit" type="binary"/><bind nodeset="/data/meta/instanceID" jr:preload="uid"/>
        """,
      body: """
        \(["after", "day", "big", "plot", "note"].map { #"<input ref="/data/\#($0)"><label>The \#($0)</label></input>"# }.joined())\
        <\(source) ref="/data/source"><label>Source</label>\(items.joined())</\(source)>\
        \([("select1", "crop"), ("select", "crops")].map { #"<\#($0) ref="/data/\#($1)"><label>Grown</label><itemset nodeset="randomize(instance('crops')/root/item)"><value ref="name"/><label ref="label"/></itemset></\#($0)>"# }.joined())\
        <group ref="/data/place"><repeat nodeset="/data/place/house"><input ref="who"><label>Who</label></input>\
        <input ref="spot"><label>Spot</label></input><upload ref="photo" mediatype="image/*"><label>Photo</label></upload>\
        <repeat nodeset="room"><input ref="use"><label>Used for</label></input></repeat></repeat></group>\
        <select1 ref="/data/head"><label>Head</label><itemset nodeset="/data/place/house"><value ref="photo"/><label ref="who"/></itemset></select1>
        """, version: version)
  }

  private static let crops = [
    "crops.csv": Bytes("name,label,size\nmaize,Maize,1\nrice,Rice,12.5\nbean,Bean,3\n")
  ]
  private let world: World
  private let id: ReportID

  init() throws {
    world = try World(publishing: { _ in Self.survey() }, media: Self.crops)
    id = try world.device.take(Self.filled("1", photo: [1])).record.reportID
    try world.trip()
  }

  private static func filled(
    _ name: String, photo: Bytes, after: Int = 10, note: String = "काम Việt Nữ"
  ) -> Filled {
    let rooms = (1...10).map { "<room><use>room \($0)</use></room>" }.joined()
    let audit = "event,node,start,end\r\nform start,,1,\r\nquestion,/data/after,2,3\r\n"
    return Filled(
      name,
      """
      <end>2027-01-02T01:30:00.000+03:00</end><after>\(after)</after><day>2027-03-04</day><big>9223372036854775807</big>\
      <change>\(after - 40)</change><code>007</code><due>2027-03-11T00:00:00.000+03:00</due><band>1</band><size>12.5</size>\
      <source>-99</source><crop>rice</crop><crops>bean maize</crops><plot>1.0 30.0 0 0; 1.1 30.1 0 0; 1.0 30.1 0 0; 1.0 30.0 0 0</plot>\
      <note>\(note)</note><head>é.jpg</head><place><house><who>Asha</who><spot>-1.5 36.0 9.0 4.0</spot></house>\
      <house><who>=Juma</who><photo>é.jpg</photo>\(rooms)</house></place><meta><audit>audit.csv</audit></meta>
      """, version: "vJan", files: [("é.jpg", photo), ("audit.csv", Bytes(audit))]
    ).inOneMeta
  }

  @discardableResult
  private func export(_ arguments: String, status: Int = 0) throws -> JSONValue {
    try world.scratch.satchel("depot export --form pump --out \(arguments)", status: status)
  }

  private func python(_ expression: String, after statements: String = "") throws -> JSONValue {
    try world.scratch.runPython(
      """
      import csv, io, json, zipfile
      def rows(name, *columns): return [[row[c] for c in columns] for row in csv.DictReader(open(name, encoding='utf-8-sig', newline=''))]
      \(statements)
      print(json.dumps(\(expression), default=str))
      """)
  }

  @Test func calculationsHaveTheirTypesAndACodeStaysText() throws {
    try export("t.csv")
    try export("t.xlsx --labels default")
    #expect(try python("rows('t.csv', 'change', 'code', 'source')") == [["-30", "007", "-99"]])
    let book = try python(
      "[[cells[n].value for n in 'change code due band size end big head'.split()], cells['end'].number_format[-8:], book.sheetnames, [r for r in book['Questions'].values if r[0] == 'use']]",
      after:
        "import openpyxl; book = openpyxl.load_workbook('t.xlsx'); cells = {h.value: c for h, c in zip(*book['Reports'].rows)}"
    )
    #expect(
      try book
        == json(
          #"""
          [[-30, "007", "2027-03-11 00:00:00", 1, 12.5, "2027-01-02 01:30:00", "9223372036854775807", "=Juma"], "\"+03:00\"",
           ["Reports", "Photos", "place.house", "place.house.room", "Questions"], [["use", "Used for", "place.house.room"]]]
          """#))

    let office = try HeadOffice(.servers)
    try office.trust(world)
    try world.device.take(Self.filled("2", photo: [2], after: 600))
    try world.trip()
    try office.trip(world)
    #expect(
      try office.psql(
        "SELECT change / 2, code, due, big, instance_id, xform_version, filled_at, flags FROM forms.pump ORDER BY 1"
      ) == [
        "-15|007|2027-03-10 21:00:00+00|9223372036854775807|uuid:1|vJan|2027-01-01 22:30:00+00|",
        "280|007|2027-03-10 21:00:00+00|9223372036854775807|uuid:2|vJan|2027-01-01 22:30:00+00|after: is not allowed by the form's rule",
      ])
    #expect(
      try office.psql(
        "SELECT who, count(*) FROM forms.pump_place_house AS h JOIN forms.pump_place_house_room AS r ON r.parent_key = h.key GROUP BY 1"
      ) == ["=Juma|20"])
    try office.expectLevel(with: world)
  }

  @Test func aCorrectionChangesNeitherWhoNorWhenNorWhich() throws {
    func origin(_ more: String = "") throws -> JSONValue {
      try export("t.csv \(more)")
      return try python("rows('t.csv', 'instanceId', 'formVersion', 'filledBy', 'filledAt')")
    }
    let before = try origin()
    #expect(before == [["uuid:1", "vJan", "A phone", "2027-01-02T01:30:00.000+03:00"]])
    _ = try world.depot.amend(id, patch: json(#"{"note": "mended"}"#), by: "Grace")
    #expect(try origin("--filled-from 2027-01-02 --filled-until 2027-01-02") == before)
    #expect(try origin("--filled-until 2027-01-01") == [])
    #expect(try origin("--search uuid:1") == before)
  }

  @Test func repeatsJoinByKeysThatAreNoNumbersAndEachFileHasItsColumn() throws {
    try export("t.csv --split-repeats --photos p")
    let house = "\(id)/place/house[2]"
    #expect(
      try python("rows('t-place-house.csv', 'key', 'parentKey')[1]") == [house, "\(id)"].json)
    #expect(
      try python("rows('t-place-house-room.csv', '#', 'key', 'parentKey')[9]")
        == ["10", "\(house)/room[10]", house].json)
    #expect(
      try python(
        "[list(open(p, 'rb').read()) if p else p for p, in rows('t-place-house.csv', 'photo')]")
        == ["", [1]])
  }

  @Test func everyChoiceOfEveryVersionIsSplitAndLabelledAsItsOwnVersionHasIt() throws {
    try world.depot.publish(
      Self.survey(version: "vFeb", source: "select", third: "Solar"), media: Self.crops)
    try world.trip()
    try world.device.add(#"{"source": ["3", "1"]}"#)
    world.depotClock.advance(days: 1)
    try world.trip()
    try export("t.csv --split-choices --labels default")
    #expect(
      try python(
        "rows('t.csv', 'formVersion', 'source', 'source/-99', 'source/3', 'crops/maize', 'crops/rice', 'crops/bean')"
      ) == [
        ["vJan", "Unknown", "1", "0", "1", "0", "1"],
        ["vFeb", #"["Solar","Well"]"#, "0", "1", "", "", ""],
      ])
  }

  @Test func aMapHasShapesOrThePointsOfARepeat() throws {
    func features(_ more: String) throws -> JSONValue {
      try export("t.geojson \(more)")
      return try python(
        "[[f['geometry'], f['properties'].get('place.house.who')] for f in json.load(open('t.geojson'))['features']]"
      )
    }
    #expect(
      try features("")
        == json(
          #"[[{"type": "Polygon", "coordinates": [[[30.0, 1.0], [30.1, 1.0], [30.1, 1.1], [30.0, 1.0]]]}, null]]"#
        ))
    #expect(
      try features("--place spot")
        == json(#"[[{"type": "Point", "coordinates": [36.0, -1.5]}, "Asha"], [null, "=Juma"]]"#))
    #expect(try export("t.geojson --place well", status: 1).errorCode == "NOT_FOUND")
    let view = MapView(.earth, cellHeight: 1, cellWidth: 1)
    #expect(
      try world.depot.office().spots(ReportFilter(), in: view).map(\.longitude) == [30_000_000])
  }

  @Test func centralsZipHasExactValuesEveryFileAndOneAuditLog() throws {
    world.depotClock.advance(days: 1)
    let second = try world.device.take(Self.filled("2", photo: [2], note: "=a,\"b\"\nc")).record
      .reportID
    try world.trip()
    try world.depot.mark(second, as: .returned)
    try export("t.zip --format odk --split-choices")
    let files = try python(
      "{name: z.read(name).decode() for name in z.namelist()}",
      after: "z = zipfile.ZipFile('t.zip')")
    let renamed = "é-\(Digest(of: [2]).short).jpg"
    #expect(
      files.object?.keys.sorted() == [
        "media/\(renamed)", "media/é.jpg", "pump - audit.csv", "pump-house.csv", "pump-room.csv",
        "pump.csv",
      ])
    let lines = (files["pump.csv"]?.string ?? "").split(separator: "\n")
    #expect(
      lines[0]
        == "SubmissionDate,end,after,day,big,change,code,due,band,size,source,crop,crops,crops/maize,crops/rice,crops/bean,plot,note,head,"
        + "meta-audit,meta-instanceID,KEY,SubmitterID,SubmitterName,AttachmentsPresent,AttachmentsExpected,Status,ReviewState,DeviceID,Edits,FormVersion"
    )
    let (last, device) = try (lines[2...].joined(separator: "\n"), world.device.id)
    #expect(
      last == """
        2027-01-16T08:00:00.000Z,2027-01-02T01:30:00.000+03:00,10,2027-03-04,9223372036854775807,-30,007,2027-03-11T00:00:00.000+03:00,1,12.5,\
        -99,rice,bean maize,1,0,1,1.0 30.0 0 0; 1.1 30.1 0 0; 1.0 30.1 0 0; 1.0 30.0 0 0,"=a,""b""
        c",é.jpg,audit.csv,uuid:2,uuid:2,north,A phone,2,2,,hasIssues,\(device),0,vJan
        """)
    #expect(
      files["pump-house.csv"]?.string == """
        who,spot-Latitude,spot-Longitude,spot-Altitude,spot-Accuracy,photo,PARENT_KEY,KEY
        Asha,-1.5,36.0,9.0,4.0,,uuid:1,uuid:1/place/house[1]
        =Juma,,,,,é.jpg,uuid:1,uuid:1/place/house[2]
        Asha,-1.5,36.0,9.0,4.0,,uuid:2,uuid:2/place/house[1]
        =Juma,,,,,\(renamed),uuid:2,uuid:2/place/house[2]

        """)
    #expect(
      files["pump-room.csv"]?.string?.hasSuffix(
        "room 10,uuid:2/place/house[2],uuid:2/place/house[2]/room[10]\n") == true)
    #expect(
      files["pump - audit.csv"]?.string?.split(separator: "\n").prefix(3) == [
        "instance ID,event,node,start,end,latitude,longitude,accuracy,old-value,new-value,user,change-reason",
        "uuid:1,form start,,1,,,,,,,,", "uuid:1,question,/data/after,2,3,,,,,,,",
      ])
  }

  @Test func stataAndSPSSHaveLabelsDatesAndLongText() throws {
    let long = String(repeating: "é", count: 3000)
    world.depotClock.advance(days: 1)
    try world.device.take(Self.filled("2", photo: [2], note: long))
    try world.trip()
    for name in ["t.dta", "t.sav"] { try export(name) }
    let read = try python(
      "[[[f[n][1] for n in 'source crop day change big note crops'.split()], m.column_names_to_labels['after'], len(read(n.replace('t.', 't-place-house-room.'))[0])] for n, read in readers for f, m in [read(n, apply_value_formats=True)]]",
      after:
        "import pyreadstat; readers = [('t.dta', pyreadstat.read_dta), ('t.sav', pyreadstat.read_sav)]"
    )
    let right: JSONValue = [
      ["Unknown", "Rice", "2027-03-04", -30, "9223372036854775807", long.json, "bean maize"],
      "The after", 20,
    ]
    #expect(read == [right, right])
  }

  @Test(arguments: HeadOffice.Engines.allCases)
  func aCursorTellsOfWhatHasGoneAndASearchIsTheSameEverywhere(engines: HeadOffice.Engines) throws {
    let office = try HeadOffice(engines)
    try office.trust(world)
    let other = try world.device.take(Self.filled("2", photo: [2], note: "कीमत कुल")).record.reportID
    try world.trip()
    try office.trip(world)
    for (typed, count) in [
      "काम": 1, "कल": 0, "viet nu": 1, "VIE\u{323}\u{302}T": 1, "bea": 2, "ean": 0, "asha": 2,
    ] {
      var filter = ReportFilter()
      filter.text = typed
      #expect(
        try [
          world.depot.reports.all(world.depot.narrowed(filter)).count,
          office.rows(filter: filter).rows.count,
        ] == [count, count], "\(typed)")
    }

    let cursors = try [export("t.csv").get("cursor"), office.rows().result.cursor]
    try world.depot.mark(id, as: .void)
    _ = try world.depot.erase(other)
    try office.trip(world)
    let gone = [["\(id)", "void"], ["\(other)", "erased"]]
    #expect(try export("t.csv --since \(cursors[0])")["gone"] == 2)
    #expect(
      try python("[[c for c in row if c] for row in list(csv.reader(open('t.csv')))[1:]]")
        == gone.json)
    let later = try office.rows(since: cursors[1])
    #expect(
      Set(later.rows.map { [$0["reportId"], $0["review"]].compactMap { $0?.string } }) == Set(gone))
    #expect(try office.rows(since: later.result.cursor).rows == [])
  }

  @Test func anExportReplacesOnlyWhatItWroteAndNobodyHasChanged() throws {
    let folder = world.scratch.path
    func expectRefusal(sparing name: String) throws {
      try (folder / name).put(Bytes("a clerk's work"))
      let table = try? (folder / "t.csv").bytes
      #expect(
        try export("t.csv --split-repeats --photos p", status: 1).errorCode == "CONFIRMATION_NEEDED"
      )
      #expect(
        try [(folder / name).bytes, (folder / "t.csv").bytes] == [Bytes("a clerk's work"), table])
      try export("t.csv --split-repeats --photos p --yes")
      try export("t.csv --split-repeats --photos p")
    }
    try expectRefusal(sparing: "t.csv")
    try expectRefusal(sparing: "t.csv")
    try expectRefusal(sparing: "t-place-house.csv")
    try expectRefusal(sparing: (folder / "p").files()[0].relative(to: folder))
  }

  @Test func anExportCountsWhatWaitsForADecision() throws {
    #expect(try export("t.csv")["waiting"] == 0)
    try world.device.take(Filled("held", "<after>plenty</after>", version: "vJan"))
    try world.trip()
    #expect(try export("t.csv")["waiting"] == 1)
  }
}

extension Filled {
  /// For answers that end in a `meta` of their own.
  fileprivate var inOneMeta: Self {
    var filled = self
    filled.xml = Bytes(xml.text.replacing("</meta><meta>", with: ""))
    return filled
  }
}
