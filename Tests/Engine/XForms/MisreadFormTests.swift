import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelForms
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

/// Workbooks that look simple, and that a schema gets wrong.
@Suite(.failsOnHang, PublicData.isNeeded) struct MisreadFormTests {
  private func world(_ name: String, skipping: Bool = false) throws -> (World, Form) {
    let world = try World()
    var file = FormFile(try (PublicData.misread / "\(name).xlsx").bytes, named: "\(name).xlsx")
    file.media = FormMedia([("sites.csv", { Bytes("site_key,site_name\ns1,Upper ford\n") })])
    file.skipsUnsupported = skipping
    return (world, try file.prepare(world.depotEnvironment).publish(in: world.depot.forms).form)
  }

  /// The answers as they are signed, or the fields that are faulty.
  private func outcome(_ answers: String, on form: Form, _ world: World) throws -> String {
    do {
      let report = NewReport(.form(form.id), edits: [.patch(try json(answers))])
      let id = try world.device.adder.add([report]).added[0].reportID
      return try world.device.reports.detail(of: id).payload.description
    } catch let error as SatchelError where error.code == .reportRejected {
      return error.faults.map(\.field).joined(separator: " ")
    }
  }

  @Test(
    arguments: [
      ("length_of_integer", [#"{"code":1234}"#: "=", #"{"code":123}"#: "code"]),
      ("min_length_of_integer", [#"{"code":12345}"#: "=", #"{"code":123}"#: "code"]),
      ("regex_on_number", [#"{"code":1234}"#: "=", #"{"code":12}"#: "code"]),
      (
        "regex_unanchored", [#"{"phone":"0123456789"}"#: "=", #"{"phone":"x0123456789"}"#: "phone"]
      ),
      ("regex_email", [#"{"mail":"a.b-c@d.org"}"#: "=", #"{"mail":"a@b"}"#: "mail"]),
      ("bare_reference_zero", [#"{"n":0}"#: "=", #"{"n":1}"#: "why"]),
      ("text_equals_number", [#"{"n":"01"}"#: "why", #"{"n":"2"}"#: "="]),
      ("stale_answer", [#"{"a":"no","b":"yes"}"#: #"{"a":"no"}"#, #"{"a":"yes","b":"yes"}"#: "c"]),
      ("relevance_alias", [#"{"a":"no"}"#: "=", #"{"a":"yes"}"#: "b"]),
      ("bind_columns", ["{}": "a", #"{"a":10}"#: "a", #"{"a":9}"#: "="]),
      ("calculate_alias", [#"{"a":4}"#: #"{"a":4,"b":8}"#]),
      ("disabled_row", [#"{"a":"x"}"#: "="]),
      ("date_time_type", [#"{"at":"2027-03-04T10:00:00Z"}"#: "="]),
      ("default_value", ["{}": "b", #"{"b":"x"}"#: #"{"a":"yes","b":"x"}"#]),
      ("required_note", [#"{"age":17}"#: "stop", #"{"age":18}"#: "="]),
      ("search_appearance", [#"{"site":"s1"}"#: "=", #"{"site":"site_key"}"#: "site"]),
      ("geopoint_accuracy", [#"{"at":{"lat":1,"lon":2,"altitude":3,"accuracy":4.5}}"#: "="]),
      ("number_format", [#"{"ward":"1"}"#: "="]),
      ("merged_relevant", [#"{"a":"no"}"#: "c"]),
      ("skip_makes_required", [#"{"age":10}"#: #"{"age":10,"adult":"0"}"#, #"{"age":20}"#: "job"]),
      ("skip_or_other", [#"{"a":"other","a_other":"x"}"#: "="]),
    ] as [(String, [String: String])])
  func itIsFilledInAsODKWouldHaveIt(name: String, cases: [String: String]) throws {
    let (world, form) = try world(name)
    for (answers, expected) in cases {
      #expect(try outcome(answers, on: form, world) == (expected == "=" ? answers : expected))
    }
    let tally = try world.trip().tally
    #expect(tally.rejected + tally.conflicts == 0)
    for report in try world.depot.reports.all() {
      #expect(try world.depot.reports.detail(of: report.id).flags == [])
    }
  }

  @Test func theBuiltInConverterRefusesAllButThoseThatItReadsRightly() throws {
    let converted = try PublicData.misread.files("xlsx").filter { path in
      failure { try XLSForm(path.bytes, fileName: path.name) } == nil
    }
    #expect(
      converted.map(\.name) == [
        "geopoint_accuracy.xlsx", "merged_relevant.xlsx", "number_format.xlsx",
      ])
  }

  @Test(arguments: [
    ("skip_makes_required", #"{"age":10}"#), ("skip_or_other", "{}"),
    ("relevance_alias", #"{"a":"no"}"#), ("disabled_row", "{}"),
  ])
  func leavingAPartOutLeavesItsQuestionOptional(name: String, answers: String) throws {
    let (world, form) = try world(name, skipping: true)
    #expect(!form.needsEngine)
    #expect(try outcome(answers, on: form, world) == answers)
  }

  @Test func settingsAreReadAsPyxformReadsThem() throws {
    let named = try world("id_string").1
    #expect([named.id, named.title] == ["pump_check", "Pump check"])
    let dashed = try world("version_dashes").1
    #expect(dashed.version == 1)
    #expect(dashed.source?.version == "1-12")
  }

  @Test func twoLanguagesWithOneCodeStayApart() throws {
    let (world, form) = try world("same_language_code")
    let id = try world.device.drafts.start(.form(form.id))
    let labels = try ["Rohingya (bn)", "Bangla (bn)"].map {
      let open = try world.device.drafts.open(id, on: ScreenState(language: $0))
      return open.rules.wording(of: open.draft.content).label(at: ["a"])
    }
    #expect(labels == ["ROH", "BAN"])
  }

  @Test func aPhotoBelongsToItsEntry() throws {
    let (world, form) = try world("photo_in_repeat")
    let device = try world.device
    let id = try device.drafts.start(.form(form.id))
    try device.drafts.answer(
      id, edits: (0..<3).map { .set(field: "pumps.\($0).id", text: "P\($0)") })
    for index in 0..<3 {
      var photo = try world.photo(named: "\(index).bin")
      photo.field = "pumps.\(index).photo"
      _ = try device.attachments.attach([photo], to: id)
    }
    try device.drafts.answer(id, edits: [.put(nil, at: ["pumps", "1"])])
    _ = try device.attachments.detach("0.bin", from: id)
    _ = try device.drafts.complete(id)
    try world.trip()
    let detail = try world.depot.reports.detail(of: id)
    #expect(
      try detail.payload == json(#"{"pumps": [{"id": "P0"}, {"id": "P2", "photo": "2.bin"}]}"#))
    #expect(detail.photos.map(\.photo.field) == ["pumps.1.photo"])
  }

  @Test func aPhotoThatDoesNotApplyIsLeftOutWithAWord() throws {
    let (world, form) = try world("photo_in_hidden_group")
    var photo = try world.photo()
    photo.field = "g.portrait"
    let report = NewReport(
      .form(form.id), edits: [.set(field: "consent", text: "no")], photos: [photo])
    let (added, warnings) = try world.device.adder.add([report])
    #expect(try world.device.reports.detail(of: added[0].reportID).photos == [])
    #expect(
      warnings.map(\.message) == [
        "These questions do not apply, so their answers are left out: g.portrait."
      ])
  }
}
