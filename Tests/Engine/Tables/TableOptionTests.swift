import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct TableOptionTests {
  private let world: World
  private let id: ReportID

  init() throws {
    world = try World(publishing: {
      try $0.xlsform(
        """
        type|name|label::English (en)|label::Kiswahili (sw)
        text|review|Review|Mapitio
        select_multiple parts|parts|Parts|Sehemu
        begin_repeat|taps|Taps|Mabomba
        select_multiple parts|worn|Worn|Imechakaa
        end_repeat
        """,
        choices:
          "list_name|name|label::English (en)|label::Kiswahili (sw)\nparts|rod|Rod|Fimbo\nparts|seal|Seal|Muhuri"
      )
    })
    try world.assign("A", details: #"{"district": "Hill"}"#)
    try world.assign("B", details: #"{"district": "=Vale"}"#)
    id = try world.device.add(
      #"{"review": "mine", "parts": ["seal"], "taps": [{"worn": ["rod", "seal"]}, {}]}"#,
      assignment: "A")
    try world.trip()
    try world.depot.mark(id, as: .approved)
  }

  /// The heading's row, then the others.
  private func table(_ options: String, reading name: String = "t.csv") throws -> [[String]] {
    try world.scratch.satchel("depot export --form pump --out t.csv \(options)")
    return try [[String]](
      json: world.scratch.runPython(
        "import csv, json; print(json.dumps(list(csv.reader(open('\(name)', encoding='utf-8-sig', newline='')))))"
      ))
  }

  private func column(_ name: String, _ table: [[String]]) throws -> [String] {
    let index = try #require(table[0].firstIndex(of: name), "\(table[0])")
    return table.dropFirst().map { $0[index] }
  }

  @Test func newColumnsComeLastAndNeverDisplaceAnAnswer() throws {
    let plain = try table("")
    let full = try table("--split-choices --plan")
    #expect(
      plain[0].suffix(7) == [
        "photosMissing", "satchel.review", "instanceId", "formVersion", "filledBy", "filledAt",
        "flags",
      ])
    #expect(
      full[0] == plain[0] + ["parts/rod", "parts/seal", "plan.title", "plan.due", "plan.district"])
    #expect(try column("review", full) == ["mine", ""])
    #expect(try column("satchel.review", full) == ["approved", ""])
    #expect(try column("parts/rod", full) + column("parts/seal", full) == ["0", "", "1", ""])
    #expect(
      try column("assignmentId", full) + column("plan.district", full) == [
        "A", "B", "Hill", "'=Vale",
      ])
  }

  @Test func aSouthernLatitudeInThePlanIsANumber() throws {
    try world.assign("B", details: #"{"lat": "-3.4", "lon": "-", "code": "-7"}"#)
    let full = try table("--plan")
    #expect(
      try ["lat", "lon", "code"].map { try column("plan.\($0)", full)[1] } == ["-3.4", "'-", "-7"])
  }

  @Test func choicesAreLabelledInTheLanguageThatIsAskedFor() throws {
    #expect(
      try column("parts", table("--labels sw"))
        == column("parts", table("")).map { $0.replacing("seal", with: "Muhuri") })
    let error = try world.scratch.satchel(
      "depot export --form pump --out t.csv --labels fr", status: 1)
    #expect(error["error"]?["hint"]?.string?.contains("Kiswahili (sw)") == true)
  }

  @Test func eachRepeatHasItsOwnFile() throws {
    let taps = try table("--split-repeats --split-choices", reading: "t-taps.csv")
    #expect(taps[0] == ["reportId", "#", "worn", "key", "parentKey", "worn/rod", "worn/seal"])
    #expect(
      try column("reportId", taps) + column("#", taps) + column("worn/rod", taps) == [
        "\(id)", "\(id)", "1", "2", "1", "",
      ])
  }

  @Test func aTableTakesTheSameFilters() throws {
    let wanted = [
      "--review approved": 1, "--review received": 0, "--where district=hill": 1,
      "--search seal": 1, "--search bolt": 0, "--flagged": 0,
    ]
    for (filter, count) in wanted { #expect(try table(filter).count - 1 == count, "\(filter)") }
    #expect(try column("assignmentId", table("--plan --where district==vale")) == ["B"])
  }
}
