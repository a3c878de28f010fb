import SatchelApp
import SatchelArchive
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelXForms
import Testing

@testable import TestSupport

/// JavaRosa's submissions on forms that organisations have published, through every kind of table.
@Suite(.failsOnHang, PublicData.isNeeded) struct RealTableTests {
  @Test func outsideReadersFindEveryValueOfTheXMLWithItsType() throws {
    let world = try World()
    let office = try HeadOffice(.servers)
    try office.trust(world)
    let forms = try PublicData.publishAll(in: world).filter { !$0.submissions.isEmpty }
    for filled in forms.flatMap(\.submissions) { try world.device.take(filled) }
    try world.trip()
    try office.trip(world)

    let views = try office.psql(
      "SELECT table_name FROM information_schema.views WHERE table_schema = 'forms'")
    let contents = try office.psql(views.map(Self.query).joined(separator: " UNION ALL ")).map(json)
    var jobs: [[String]] = []
    for form in forms {
      let folder = try world.newStick()
      try export(form.id, from: world.depot, to: folder)
      for view in contents {
        try (folder / "view-\(view.get("name") as String).json").put(view.compact)
      }
      let submissions = (1...form.submissions.count).map { form.folder / "\($0).xml" }
      jobs.append(([form.folder / "form.xml", folder] + submissions).map(\.description))
    }

    let results =
      try world.scratch.runPython(
        """
        import contextlib, io, json, runpy, sys
        results = []
        for job in \(jobs.json):
            sys.argv = ['', *job]
            with contextlib.redirect_stdout(io.StringIO()) as printed: runpy.run_path('\(projectFolder)/Tests/Readers/find_every_value.py')
            results.append(json.loads(printed.getvalue()))
        print(json.dumps(results))
        """
      ).array ?? []
    #expect(try results.flatMap { try $0.list("missing") } == [])
    for reader in [
      "csv", "xlsx", "jsonl", "odk", "dta", "sav", "view", "labels in dta", "labels in sav",
      "geojson",
    ] {
      let count = results.reduce(0) { $0 + ($1["found"]?[reader]?.number?.int ?? 0) }
      #expect(count > (reader == "geojson" ? 20 : 2000), "\(reader)")
    }
  }

  private func export(_ form: String, from depot: DepotEngine, to folder: Path) throws {
    var options = TableOptions()
    options.splitsRepeats = true
    var places: [String] = []
    for kind in TableKind.allCases where kind != .geojson {
      let result = try depot.tables.export(
        of: form, as: kind.writer, to: folder / "t.\(kind.fileExtension)", options: options)
      #expect(result.warnings == [], "\(form) \(kind)")
      places = result.places
    }
    for place in places {
      options.place = place
      _ = try depot.tables.export(
        of: form, as: TableKind.geojson.writer, to: folder / "t-\(place).geojson", options: options)
    }
  }

  private static func query(_ view: String) -> String {
    """
    SELECT jsonb_build_object('name', '\(view)', 'rows', (SELECT jsonb_agg(to_jsonb(v) - 'answers') FROM forms."\(view)" AS v),
      'columns', (SELECT columns FROM satchel.views WHERE name = '\(view)'),
      'types', (SELECT jsonb_object_agg(column_name, data_type) FROM information_schema.columns
        WHERE table_schema = 'forms' AND table_name = '\(view)'))
    """
  }
}
