import SatchelCore
import Testing

@testable import TestSupport

struct TypingTests {
  private static let text = #"""
    {"id": "f", "version": 1, "schema": {"properties": {
      "n": {"type": "number"}, "note": {"type": "string"}, "ok": {"type": "boolean"},
      "day": {"type": "string", "format": "date"},
      "state": {"oneOf": [{"const": "good", "title": "In order"}, {"const": "a"}, {"const": "A"}]},
      "parts": {"type": "array", "items": {"enum": ["rod", "seal"]}},
      "at": {"type": "object", "properties": {"lat": {"type": "number"}, "lon": {"type": "number"}}}}}}
    """#

  private func form() throws -> Form { try Form(text: Bytes(Self.text), hash: Digest(of: [])) }

  @Test(arguments: [
    ("١٢٫٥", "12.5"), ("۱۲", "12"), ("१२.५", "12.5"), ("１２．５", "12.5"),
    ("\u{200f}−3\u{200b}", "-3"),
    ("+007.50", "7.50"), (".5", "0.5"), ("5.", "5"), ("0,5", "0.5"), ("0,125", "0.125"),
    ("12,50", "12.50"),
    ("1,234.5", "1234.5"), ("1.234,5", "1234.5"), ("1\u{202f}234,567", "1234.567"),
    ("1,234,567", "1234567"),
    ("12,34,567", "1234567"), ("1’200", "1200"), ("١٬٢٠٠", "1200"), ("1.200", "1.200"),
    ("1,5E+3", "1.5E+3"),
  ]) func aNumberWithOneMeaningIsRead(text: String, number: String) {
    #expect(NumberSpelling(text).number?.literal == number)
  }

  @Test(arguments: [
    "", "-", ".", "1,200", "1,2,3", "1 2", "1.2.3", "12 m", "½", "²", "--1", "1e", "0x10", "NaN",
  ])
  func anyOtherIsRefused(text: String) { #expect(NumberSpelling(text).number == nil) }

  @Test func aLanguageSettlesItsOwnMarkAndADoubtIsNamed() throws {
    #expect(NumberSpelling("1,200", custom: .decimalComma).number?.literal == "1.200")
    #expect(NumberSpelling("1.200", custom: .groupingPoint).number == nil)
    let form = try form()
    #expect(
      failure { try form.patch(setting: "n", to: "1,200") }?.message.contains("1200 or 1.200")
        == true)
    let reasons = try form.schema.faults(in: json(#"{"n": "1,200", "day": "03/04/2027"}"#)).map(
      \.reason)
    #expect(reasons[0].contains("for thousands or for decimals"))
    #expect(reasons[1].contains("either way round"))
  }

  @Test(arguments: [
    ("at.lat", "003.3712", #"{"lat":3.3712}"#), ("at.lat", "+3.3712", #"{"lat":3.3712}"#),
    ("at.lat", "−3,371", #"{"lat":-3.371}"#), ("at.lat", "3.3712 S", #"{"lat":-3.3712}"#),
    ("at.lat", "S 3.3712°", #"{"lat":-3.3712}"#), ("at.lat", #"3°22'16"S"#, #"{"lat":-3.3711111}"#),
    ("at.lat", "-0º 30′", #"{"lat":-0.5}"#), ("at.lon", "36 41.1 west", #"{"lon":-36.685}"#),
    ("at.lon", "36.6854E", #"{"lon":36.6854}"#),
    ("at.lat", "-3.37, 36.68", #"{"lat":-3.37,"lon":36.68}"#),
    ("at", "(-3.37,36.68)", #"{"lat":-3.37,"lon":36.68}"#),
    ("at", "-3,37 36,68", #"{"lat":-3.37,"lon":36.68}"#),
    ("at", "36.68 E; 3.37 S", #"{"lat":-3.37,"lon":36.68}"#),
    ("at", "3° 30′ S 36° 15′ E", #"{"lat":-3.5,"lon":36.25}"#),
    ("at", "-3 36 1400 5", #"{"lat":-3,"lon":36,"altitude":1400,"accuracy":5}"#),
  ]) func aPositionIsReadAsPeopleWriteIt(field: String, text: String, position: String) throws {
    #expect(try form().patch(setting: field, to: text)["at"]?.description == position)
  }

  @Test(arguments: [
    ("at.lat", "36.68 E"), ("at.lat", "-3.37 N"), ("at.lon", "36.68 O"), ("at.lat", "3 22"),
    ("at.lat", "3°75'"),
    ("at.lat", "3.5°22'"), ("at", "3,37"), ("at", "3.37 S 36.68"), ("at", "3 N, 4 S"),
  ]) func aDoubtfulPositionIsRefusedWithAHintThatKeepsItsHemisphere(field: String, text: String)
    throws
  {
    let form = try form()
    #expect(failure { try form.patch(setting: field, to: text) }?.hint.contains("like -3") == true)
  }

  @Test(arguments: [
    ("day", "٢٠٢٧-٠٣-٠٤", #""2027-03-04""#), ("day", "25/3/2027", #""2027-03-25""#),
    ("day", "1er août 2027", #""2027-08-01""#),
    ("day", "03/04/2027", #""03/04/2027""#), ("state", "\u{200e}Good ", #""good""#),
    ("state", "in order", #""good""#),
    ("state", "A", #""A""#), ("ok", "Yes\u{200b}", "true"),
    ("parts", "Rod، seal\u{feff}", #"["rod","seal"]"#),
    ("note", "می\u{200c}رود ١", "\"می\u{200c}رود ١\""),
  ]) func marksAndDigitsAreIgnoredInAllButFreeText(field: String, text: String, answer: String)
    throws
  {
    #expect(try form().patch(setting: field, to: text)[field] == json(answer))
  }

  @Test func aNewNameKeepsOnlyTheMarksThatSpellIt() throws {
    #expect(try Name.checked("\u{feff}north\u{200b}\u{200d}", of: "") == "north")
    #expect(try Name.checked("علی\u{200c}رضا", of: "") == "علی\u{200c}رضا")
    #expect("north\u{200b}".folded == "north\u{200b}")
  }
}
