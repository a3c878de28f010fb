import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelForms
import SatchelPlatform
import SatchelXForms
import Testing

/// An XForm with the ID `pump`, round the parts that a test is about.
func xform(_ instance: String, model: String = "", body: String = "", version: String = "1")
  -> Bytes
{
  Bytes(
    """
    <h:html xmlns="http://www.w3.org/2002/xforms" xmlns:h="http://www.w3.org/1999/xhtml" xmlns:jr="http://openrosa.org/javarosa">
    <h:head><h:title>Pump</h:title><model><instance><data id="pump" version="\(version)">\(instance)</data></instance>\(model)</model></h:head>
    <h:body>\(body)</h:body></h:html>
    """)
}

/// The rules of an XForm, with no store.
func rules(for xml: Bytes, now: String = "2027-03-04T10:00:00Z") throws -> ReportRules {
  let logic = try FormFile(xml, named: "form").prepare(Environment()).logic()
  var context = FillingContext(report: "report", now: try #require(LocalTime(now)))
  context.random = Seeded(1).bytes
  return ReportRules(logic, in: context)
}

extension Scratch {
  /// An XLSForm with the ID `pump`. Each sheet is lines of cells with `|` between them.
  func xlsform(
    _ survey: String, choices: String = "", version: String = "1", more: [String: String] = [:],
    named name: String = "book.xlsx"
  ) throws -> Bytes {
    let sheets = more.merging([
      "survey": survey, "choices": choices, "settings": "form_id|version\npump|\(version)",
    ]) { own, _ in own }
    let members = sheets.filter { !$1.isEmpty }.sorted { $0.key < $1.key }.map { ($0, $1.json) }
    return try workbook(
      """
      book.remove(sheet)
      for name, text in \(JSONObject(unique: members).json).items():
          sheet = book.create_sheet(name)
          for line in text.split('\\n'): sheet.append([cell or None for cell in line.split('|')])
      """, named: name)
  }
}

extension DepotEngine {
  @discardableResult
  func publish(_ bytes: Bytes, media: [String: Bytes] = [:], allowingMissing: Bool = false) throws
    -> AddedForm
  {
    var file = FormFile(bytes, named: "form")
    file.media = FormMedia(media.map { name, bytes in (name, { bytes }) })
    file.allowsMissingMedia = allowingMissing
    file.entityLists = try forms.listNames()
    return try file.prepare(environment).publish(in: forms)
  }
}

extension World {
  /// Its depot has the given form as `pump`, beside an unrelated one.
  convenience init(publishing form: (Scratch) throws -> Bytes, media: [String: Bytes] = [:]) throws
  {
    try self.init(form: World.form.replacing(#""pump""#, with: #""other""#))
    try depot.publish(form(scratch), media: media)
  }
}

extension PublicData {
  static let forms = folder / "xlsforms"
  static let javaRosa = folder.folder / "tools/javarosa/run.sh"

  /// Each form's submissions come with made-up files, under the names that they give.
  static func publishAll(in world: World) throws -> [(
    id: String, folder: Path, submissions: [Filled]
  )] {
    try disk.list(forms).filter(disk.isFolder).map { folder in
      let workbook = try #require(folder.files().first { $0.fileExtension.hasPrefix("xls") })
      let source =
        disk.exists(folder / "form.xml") ? folder / "form.xml" : workbook
      var file = FormFile(try source.bytes, named: source.name)
      if disk.isFolder(folder / "media") { file.media = try FormMedia(in: folder / "media", disk) }
      file.allowsMissingMedia = true
      let added = try file.prepare(world.depotEnvironment).publish(in: world.depot.forms)

      let submissions = try (1...3).map { folder / "\($0).xml" }.filter(disk.exists).map { path in
        var filled = Filled(xml: try path.bytes)
        let names = filled.xml.text.matches(
          of: />([\w-]+\.(?:jpg|png|m4a|mp3|mp4|amr|csv|pdf|bin))</
        ).map { String($0.1) }
        filled.files = Set(names + ["unnamed.bin"]).sorted().map { ($0, world.random.bytes(3000)) }
        return filled
      }
      return (added.form.id, folder, submissions)
    }
  }

}
