import SatchelApp
import SatchelCore
import SatchelForms
import SatchelPlatform
import SatchelXForms

/// Takes an XForm through all that Satchel does with one.
enum XFormFuzzing {
  static let expressions = [
    "if(/data/n > 2 and not(selected(/data/pick, 'a')), round(/data/n div 3, 1), -sum(/data/r/v))",
    "concat(substr(jr:choice-name(/data/pick, '/data/pick'), 1, -1), uuid(4), digest('a', 'MD5'))",
    "instance('l')/root/item[name = current()/../pick][position() = 1]/label",
    "format-date-time(date(decimal-date-time(now()) + 1.5), '%Y %b %a %W') != today()",
    "regex(pulldata('t', 'label', 'name', 'a'), '[\\w-&&[^b]]+\\p{Alpha}?') or once(random())",
    "indexed-repeat(/data/r/v, /data/r, 2) mod distance(/data/at, '1 2') + count(randomize(/data/r, 7))",
  ]

  static func form(round expression: String) -> Bytes {
    let rule = expression.replacing("&", with: "&amp;").replacing("<", with: "&lt;").replacing(
      "\"", with: "&quot;")
    return Bytes(
      """
      <html><head><title>T</title><model><itext><translation lang="en"><text id="a">\
      <value>**A** <output value="/data/n"/></value><value form="image">jr://images/a.png</value></text></translation></itext>
      <instance><data id="f" version="1"><n>3</n><pick>a</pick><at>1 2</at><c/><s/><r><v>2</v></r></data></instance>
      <instance id="l"><root><item><name>a</name><label>A</label></item></root></instance>
      <bind nodeset="/data/n" type="int" constraint="\(rule)"/><bind nodeset="/data/at" type="geopoint"/>
      <bind nodeset="/data/c" type="date" calculate="\(rule)"/><bind nodeset="/data/s" preload="timestamp" preloadParams="start"/>
      <setvalue event="odk-new-repeat" ref="/data/r/v" value="\(rule)"/></model></head>
      <body><input ref="/data/n"><label ref="jr:itext('a')"/></input><input ref="/data/at"/>
      <select1 ref="/data/pick"><itemset nodeset="instance('l')/root/item[\(rule)]"/></select1>
      <group ref="/data/r"><repeat nodeset="/data/r" count="/data/n"><range ref="/data/r/v" start="1" end="5" step="1"/></repeat></group>
      </body></html>
      """)
  }

  private static func logic(of xml: Bytes) throws -> any FormLogic {
    var file = FormFile(xml, named: "form.xml")
    file.media = FormMedia([("t.csv", { Bytes("name,label\na,b\n") })])
    file.allowsMissingMedia = true
    return try file.prepare(Environment()).logic()
  }

  static func fillIn(_ xml: Bytes) throws {
    // Anything else would be taken for another kind of form.
    guard xml.first == UInt8(ascii: "<") else { return }
    let logic = try logic(of: xml)
    var context = FillingContext.blank
    context.screen = ScreenState(language: nil)
    let rules = ReportRules(logic, in: context)
    let started = ReportContent(payload: try rules.start(from: ["n": "2"]), photos: [])
    let draft = (try? rules.apply([.set(field: "n", text: "4")], to: started)) ?? started
    if let (prompts, _) = try logic.prompts(for: draft, in: context) {
      for step in prompts.relevantSteps().indices {
        _ = prompts.prompts(ofStep: step, searches: ["pick": "a"])
      }
    }
    let finished = try rules.finish(draft)
    _ = (rules.flags(in: finished.content), rules.wording(of: draft).lines(of: draft.payload))
    // What a person may finish must never be rejected.
    precondition(
      !finished.faults.isEmpty
        || logic.form.faults(in: finished.content.payload, photos: []).isEmpty)
  }

  static let post = Bytes(
    """
    --b\r\nContent-Disposition: form-data; name="xml_submission_file"\r\n\r
    <data id="f" version="1"><n>2</n><pick>a</pick><at>1 2 0 5</at><s>2027-01-02T03:04:05.000+03:00</s>\
    <r><v>2</v></r><r><v>3</v></r><meta><instanceID>uuid:2</instanceID><deprecatedID>uuid:1</deprecatedID></meta></data>\r
    --b\r\nContent-Disposition: form-data; name="a.jpg"; filename="a.jpg"\r\n\r\nabc\r\n--b--\r\n
    """)

  /// Reads a phone's POST as a device does, and judges its answers as a depot does.
  static func receive(_ body: Bytes) throws {
    let post = try SubmissionPost(
      MemorySource(body), contentType: "multipart/form-data; boundary=b")
    let submission = try post.submission()
    let logic = try logic(of: form(round: "1"))
    let payload = try submission.read(logic).payload
    precondition((try? JSONValue(parsing: payload.compact))?.compact == payload.compact)
    _ = ReportRules(logic, in: .blank).flags(in: ReportContent(payload: payload, photos: []))
  }
}
