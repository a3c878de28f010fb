import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelPlatform
import Testing

/// A household survey in two versions. The second has moved `village` and renamed `litres` and `age`.
enum Survey {
  static func form(version: Int) -> Bytes {
    let (village, litres, age) =
      version == 1 ? ("village", "litres", "age") : ("place/village", "water", "years")
    let binds = [
      "\(litres)": #"type="int" constraint=". &lt; 10000""#, "day": #"type="date""#,
      "at": #"type="dateTime""#,
      "clock": #"type="time""#, "depth": #"type="decimal""#, "spot": #"type="geopoint""#,
      "people/\(age)": #"type="int""#,
      "weekly": #"type="int" calculate="/data/\#(litres) * 7""#,
      "why": #"relevant="/data/source = '2'""#,
      "meta/instanceID": #"jr:preload="uid""#, "meta/instanceName": #"calculate="/data/code""#,
    ]
    func input(_ path: String, _ label: String) -> String {
      #"<input ref="\#(path)"><label>\#(label)</label></input>"#
    }
    func select(
      _ kind: String, _ path: String, _ label: String, _ items: KeyValuePairs<String, String>
    ) -> String {
      #"<\#(kind) ref="\#(path)"><label>\#(label)</label>\#(items.map { "<item><label>\($1)</label><value>\($0)</value></item>" }.joined())</\#(kind)>"#
    }
    let plain = ["code", "day", "at", "clock", "depth", "spot", "note", "why"].map {
      input("/data/\($0)", "The \($0)")
    }
    return xform(
      """
      <code/>\(version == 1 ? "<village/>" : "<place><village/></place>")<\(litres)/><weekly/><day/><at/><clock/><depth/><spot/>\
      <source/><why/><uses/><note/><people jr:template=""><sex/><\(age)/></people><meta><instanceID/><instanceName/></meta>
      """,
      model: binds.sorted { $0.key < $1.key }.map { #"<bind nodeset="/data/\#($0)" \#($1)/>"# }
        .joined(),
      body: """
        \(input("/data/\(village)", version == 1 ? "Village" : "Name of the village"))\(input("/data/\(litres)", "Litres a day"))\(plain.joined())\
        \(select("select1", "/data/source", "Source", ["1": "Well", "2": "River", "3": "1"]))\
        \(select("select", "/data/uses", "Uses", ["drink": "Drinking, cooking", "wash": "Washing"]))\
        <repeat nodeset="/data/people">\(select("select1", "sex", "Sex", ["f": "Female", "m": "Male"]))\(input(age, "Age"))</repeat>
        """, version: "\(version)")
  }

  static func filled(
    _ code: String, version: Int = 1, village: String = "Moshi", litres: Int? = 40,
    people: [(sex: String, age: Int?)] = [],
    more: String = ""
  ) -> Filled {
    let (amount, age) = version == 1 ? ("litres", "age") : ("water", "years")
    let place =
      version == 1
      ? "<village>\(village)</village>" : "<place><village>\(village)</village></place>"
    let entries = people.map {
      "<people><sex>\($0)</sex><\(age)>\($1.map(String.init) ?? "")</\(age)></people>"
    }
    let water = litres.map { "<\(amount)>\($0)</\(amount)><weekly>\($0 * 7)</weekly>" } ?? ""
    return Filled(
      xml: Bytes(
        """
        <data id="pump" version="\(version)"><code>\(code)</code>\(place)\(water)\(more)\(entries.joined())\
        <meta><instanceID>uuid:\(code)-\(version)</instanceID><instanceName>\(code)</instanceName></meta></data>
        """))
  }
}

extension World {
  /// With the first version, and these reports at the depot.
  static func surveying(_ reports: [Filled], versions: Int = 1) throws -> World {
    let world = try World(publishing: { _ in Survey.form(version: 1) })
    try world.scratch.file("v2.xml", Survey.form(version: 2))
    if versions > 1 { try world.depot.publish(Survey.form(version: 2)) }
    for filled in reports { try world.device.take(filled) }
    try world.trip()
    return world
  }

  /// The names of the reports that meet these conditions.
  func names(_ conditions: String...) throws -> [String] {
    let result = try scratch.start("depot reports --json", conditions.flatMap { ["--answer", $0] })
      .finish()
    try #require(result.status == 0, "\(result.output)")
    return try (result.json.get("reports") as [JSONValue]).map { try $0.get("name") }.sorted()
  }
}

extension Scratch {
  /// Has LibreOffice open the files and save them in `folder`.
  ///
  /// - Parameter reading: How it is to read text files. By default it takes all it can for a number or a date.
  func resave(_ names: [String], as kind: String, in folder: String, reading: String? = nil) throws
  {
    let filter = kind == "csv" ? "csv:Text - txt - csv (StarCalc):44,34,76" : kind
    let input =
      names[0].hasSuffix(".csv")
      ? ["--infilter=CSV:44,34,76,1,,\(reading ?? "1033"),false,true"] : []
    let result = try run(
      ["soffice", "-env:UserInstallation=file://\(path)/libreoffice", "--headless"] + input
        + ["--convert-to", filter, "--outdir", folder] + names)
    try #require(result.status == 0, "\(result.errors)")
  }

  /// Changes cells of a workbook. Each is found by its sheet, its row's first cell with that text, and its heading.
  func change(
    _ name: String, _ cells: [(sheet: String, row: String, column: String, value: JSONValue)]
  ) throws {
    _ = try runPython(
      """
      import json, openpyxl
      book = openpyxl.load_workbook('\(name)')
      for sheet, mark, column, value in json.loads(\(cells.map { [$0.json, $1.json, $2.json, $3].json }.json.description.json)):
          rows = list(book[sheet].rows)
          row = next(row for row in rows if any(str(cell.value).endswith(mark) for cell in row))
          row[[cell.value for cell in rows[0]].index(column)].value = value
      book.save('\(name)'); print(0)
      """)
  }
}
