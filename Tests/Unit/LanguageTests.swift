import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct LanguageTests {
  @Test func everyMessageOfTheScreensIsInTheTemplate() throws {
    let result = try Scratch().run([
      "/usr/bin/python3", "\(projectFolder)/Tools/messages.py", "--check",
    ])
    #expect(result.status == 0, "\(result.errors)")
  }

  @Test(arguments: translations)
  func everyMessageIsTranslatedWithAllItsArguments(code: String) throws {
    let file = projectFolder / "Languages/\(code).po"
    try Scratch().shell(
      "msgfmt --check -o /dev/null \(file) && msgcmp \(file) \(file.folder)/satchel.pot")
  }

  /// Python's gettext is the other reader.
  @Test(arguments: translations)
  func pluralsAreThoseThatGettextChooses(code: String) throws {
    let scratch = try Scratch()
    try scratch.shell("msgfmt -o x.mo \(projectFolder)/Languages/\(code).po")
    let expected = try scratch.runPython(
      """
      import gettext, json
      words = gettext.GNUTranslations(open('x.mo', 'rb'))
      print(json.dumps([words.ngettext('%1 photo', '%1 photos', n).replace('%1', str(n)) for n in range(230)]))
      """)
    #expect(
      try speaking(code) { (0..<230).map { $0.counted("photo") } } == [String](json: expected))
  }

  @Test func aCatalogueIsReadAsTranslatorsToolsSaveIt() throws {
    let lines = [
      "msgid \"\"", #"msgstr "Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : ""#,
      #""n%10>=2 && n%10<=4 ? 1 : 2);\n""#,
      "#, fuzzy", "#~ msgid \"Gone\"", "#~ msgstr \"x\"", "",
      "msgid \"\"", "\"From %1 \"", "\"to %2\"", #"msgstr "\"%2\" ← %1, 5%""#,
      "#, fuzzy, kde-format", "msgid \"Guess\"", "msgstr \"Wrong\"", "msgid \"Empty\"",
      "msgstr \"\"",
      "msgctxt \"verb\"", "msgid \"Open\"", "msgstr \"Do open\"",
      "msgid \"%1 pump\"", "msgid_plural \"%1 pumps\"", "msgstr[0] \"a\"", "msgstr[1] \"b\"",
      "msgstr[2] \"c %1\"",
    ]
    try speaking(Language(code: "xx", po: lines.joined(separator: "\r\n"))) {
      #expect(tr("From \("%2") to \("B")") == #""B" ← %2, 5%"#)
      #expect(
        [tr("Guess"), tr("Empty"), tr("Open"), tr("Open", context: "verb")] == [
          "Guess", "Empty", "Open", "Do open",
        ])
      #expect([21, 3, 11].map { $0.counted("pump") } == ["a", "b", "c 11"])
    }
    #expect(
      failure { try Language(code: "xx", po: "msgid \"a\"\nmsgstr \"b") }?.message.hasPrefix(
        "line 2") == true)
  }

  @Test func datesNumbersAndTimesAreWrittenAsTheReaderWritesThem() throws {
    let time = try #require(Timestamp("2027-03-04T22:30:00Z"))
    func samples() throws -> [String] {
      try [time.readableDay, 1_234_567.grouped, 1_500_000.asByteSize, json("12.50").readable ?? ""]
        .map { $0.replacing("\u{a0}", with: " ") }
    }
    #expect(try samples() == ["2027-03-04", "1,234,567", "1.5 MB", "12.50"])
    #expect(try speaking("fr", samples) == ["5 mars 2027", "1 234 567", "1,5 Mo", "12,50"])
    #expect(speaking(.english) { time.readable } == "5 Mar 2027, 01:30")
    #expect(try speaking("ar") { time.readableDay } == "5 مارس 2027")
  }

  @Test func aNameInTheOtherDirectionIsKeptApartFromItsSentence() throws {
    #expect(speaking(.english) { tr("For \("سلمى")") } == "For \u{2068}سلمى\u{2069}")
    #expect(try speaking("ar") { tr("For \("P-1")") }.contains("\u{2068}P-1\u{2069}"))
    #expect(
      try Language(code: "ar")["Write it like 2.5 or -1200, with no unit."].contains(
        "\u{2066}-1200\u{2069}"))
    #expect(
      try Language(code: "ar")["a date such as 2027-03-04"].contains("\u{2066}2027-03-04\u{2069}"))
  }
}
