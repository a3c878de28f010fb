import SatchelCore
import SatchelDevice
import SatchelPlatform
import Testing

@testable import SatchelDepot
@testable import TestSupport

@Suite(.failsOnHang) struct TypedAnswerTests {
  @Test func anXFormsAnswersAreReadAsTyped() throws {
    let world = try World(publishing: {
      try $0.xlsform(
        "type|name|label|default\nbegin repeat|r|R\ndecimal|n|N\nend repeat\ndate|day|Day\ngeopoint|at|At\nselect_one k|one|One\nselect_multiple k|many|Many\ntext|t|T|x",
        choices: "list_name|name|label\nk|hand|Hand pump\nk|2|Solar")
    })
    let id = try world.device.drafts.start(.form("pump"))
    let typed = [
      "r.0.n": "١٢٫٥", "day": "4 Mar 2027", "at.lat": "3°30'S 36°15'E", "one": "hand pump\u{200b}",
      "many": "٢, HAND",
    ]
    try world.device.drafts.answer(id, edits: typed.map { .set(field: $0, text: $1) })
    let payload = try world.device.reports.show(id).payload
    #expect(
      try payload.merging(["meta": .null])
        == json(
          #"{"r": [{"n": 12.5}], "day": "2027-03-04", "at": {"lat": -3.5, "lon": 36.25}, "one": "hand", "many": ["2", "hand"], "t": "x"}"#
        ))
  }

  @Test(.rule("D2")) func whatShowIfHidesIsNeitherDemandedNorSignedAndIsNamed() throws {
    let world = try World(
      form: #"""
        {"id": "pump", "version": 1,
         "showIf": {"b": {"properties": {"a": {"const": true}}}, "c": {"required": ["b"]}},
         "schema": {"properties": {"a": {}, "b": {}, "c": {}}, "dependentRequired": {"b": ["c"]}}}
        """#)
    let result = try world.device.adder.add([
      NewReport(.form("pump"), edits: [.patch(["a": false, "b": "stale"])])
    ])
    #expect(try world.device.reports.show(result.added[0].reportID).payload == ["a": false])
    #expect(
      result.warnings.map(\.problem) == [
        "These questions do not apply, so their answers are left out: b."
      ])
  }

  @Test(arguments: [false, true]) func aMistypedKeyIsAskedAbout(isXForm: Bool) throws {
    let world = try isXForm ? World(publishing: { _ in phoneForm() }) : World()
    let report = NewReport(.form("pump"), edits: [.patch(["condition": "good", "Flow": -1])])
    #expect(
      try world.device.adder.add([report]).warnings.map {
        $0.message.hasSuffix("Did you mean `flow`?")
      } == [true])
    let draft = try world.device.drafts.start(.form("pump"))
    #expect(
      try world.device.drafts.answer(draft, edits: report.edits).map(\.code) == [.inputDoubtful])
    guard !isXForm else { return }
    #expect(
      failure { try world.device.add(#"{"conditon": "good"}"#) }?.faults.first?.reason.contains(
        "under conditon") == true)
  }

  @Test func emptyOrMistakenInputsAreNamedForWhatTheyAre() throws {
    let world = try World()
    let files = try [
      (world.scratch.xlsform("type|name|label", version: "2"), "no questions"),
      (xform("<meta><instanceID/></meta>", version: "2"), "no questions"),
      (Bytes(#"{"id": "f", "version": 1, "schema": {"properties": {}}}"#), "no questions"),
      ([], "It is empty"), (Bytes("type,name,label\n"), "not an Excel workbook, an XForm or JSON"),
    ]
    for (bytes, cause) in files {
      #expect(
        failure { try world.depot.publish(bytes) }?.message.contains(cause) == true, "\(cause)")
    }
    #expect(try world.device.adder.add([]).warnings.map(\.code) == [.inputDoubtful])
    #expect(
      failure { try NewReport.batch(saved: Bytes("[\n{}\n]"), in: world.stick) }?.message.contains(
        "array") == true)
  }

  private func form(_ pattern: String) -> Bytes {
    Bytes(
      #"{"id": "f", "version": 1, "schema": {"properties": {"a": {"pattern": \#(pattern.json)}}}}"#)
  }

  /// The oracle is the JavaScript in Chromium.
  @Test func patternsMeanWhatTheyDoInECMAScript() throws {
    let patterns = [
      #"^\S+$"#, #"^\d+\s\d+$"#, "^.+$", #"^[\u{600}-\u{6FF}]+$"#, #"^\u{1F600}$"#,
      #"^\ud83d\ude00$"#, "^[^]{1,9}$", "^[^]*[a-z]$",
      #"^\p{General_Category=Letter}+$"#, #"^\p{Script=Arabic}+$"#, #"^\p{Alphabetic}+$"#,
      #"^[^\s.]+$"#, #"^\w+$"#, "^a$", "[]", #"a\vb"#,
      #"^\p{L}+?\.$"#, #"^[\d\s+]+$"#,
    ]
    let texts = [
      "a\u{a0}b", "12\u{a0}500", "a\rb", "a\nb", "ماء", "Hi", "😀", "a", "a\n", "٣", "é", "a.",
      "a\u{2028}b", "a\u{b}b", "a\u{feff}",
    ]
    let expected = try Browser().script(
      "return \(patterns.json).map((p) => \(texts.json).filter((t) => new RegExp(p, 'u').test(t)))")
    for (pattern, matches) in zip(patterns, try #require(expected.array)) {
      let schema = try Forms.reviewed(form(pattern), respelling: true).schema
      #expect(
        texts.filter { schema.faults(in: ["a": .string($0)]).isEmpty }.json == matches, "\(pattern)"
      )
    }
  }

  @Test(arguments: [
    #"\Aa\z"#, "(?i)a", "a++", "[[:alpha:]]", "a{,3}", #"[\S,]"#, #"\u{110000}"#, "(?<=a+)b",
  ])
  func aPatternThatCannotIsRefused(pattern: String) {
    #expect(failure { try Forms.reviewed(form(pattern), respelling: true) }?.code == .formInvalid)
  }

  @Test(arguments: [false, true]) func aPublishedPatternKeepsItsMeaningAndCanBeAddedAgain(
    isEarlier: Bool
  ) throws {
    let world = try World()
    let first = try Forms.reviewed(form(#"^\S+$"#), respelling: !isEarlier)
    _ = try world.depot.forms.store.write {
      try FormPublisher($0, Ledger($0, world.depotEnvironment)).publish(first)
    }
    let again = try world.depot.forms.add(form(#"^\S+$"#))
    #expect(!again.isNew)
    #expect(
      again.form.schema.faults(in: ["a": "a\u{a0}b"]).map(\.reason)
        == (isEarlier ? [] : [#"must match the pattern ^\S+$"#]))
  }
}
