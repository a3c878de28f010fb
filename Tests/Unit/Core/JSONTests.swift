import SatchelCore
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct JSONTests {
  @Test(arguments: [
    #"{"b":1.10,"a":12345678901234567890123,"c":-0.0e+5}"#,
    #"["é","é","\u0000\n\u007f",[],{},null]"#,
  ])
  func digitsKeyOrderAndCodePointsSurvive(text: String) throws {
    #expect(try json(text).compact == Bytes(text))
  }

  @Test(arguments: [
    ("{\"a\": 1,\n \"a\": 2}", "line 2, column 2", "twice"),
    ("{\"é\": 1, // no\n}", "line 1, column 10", "comments"),
    ("[1,\r\n2,\r\n]", "line 2, column 2", "trailing comma"),
    ("{\"id\": 007}", "line 1, column 8", "start with 0"),
    ("\"\\ud800\"", "line 1, column 2", "surrogate"), ("{\"a\": ", "line 1, column 7", "ends"),
    ("1 2", "line 1, column 3", "end"),
  ])
  func aFaultIsRefusedWithItsLineAndColumn(text: String, place: String, cause: String) throws {
    let message = try #require(failure { try json(text) }).message
    #expect(message.hasPrefix(place), "\(message)")
    #expect(message.contains(cause), "\(message)")
  }

  @Test func aRepeatedKeyIsFoundAmongMany() {
    let keys = (0..<100).map { "\"k\($0)\": 0" }
    #expect(failure { try json("{\(keys.joined(separator: ","))}") } == nil)
    #expect(
      failure { try json("{\((keys + [keys[3]]).joined(separator: ","))}") }?.code == .inputInvalid)
  }

  @Test func keysThatDifferOnlyInCompositionAreDifferentKeys() throws {
    let value = try json(#"{"\u00e9": 1, "e\u0301": 2}"#)
    #expect(value["\u{e9}"] == 1.json)
    #expect(value["e\u{301}"] == 2.json)
  }

  @Test func aSavedFileMayHaveAByteOrderMarkAndMustBeUTF8() throws {
    let text = "{\r\n\"place\": \"Forêt 🌳\"\r\n}\r\n"
    #expect(try JSONValue(saved: [0xef, 0xbb, 0xbf] + Bytes(text))["place"] == .string("Forêt 🌳"))
    let utf16: Bytes = [0xff, 0xfe] + text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
    #expect(
      failure { try JSONValue(saved: utf16) }?.message.hasPrefix("line 1 is not UTF-8") == true)
  }

  @Test func storedTextIsReadAsItWasWhenItWasTakenIn() throws {
    let text = "name,Forêt €\r\n"
    let little = text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
    let big = text.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
    let windows = text.unicodeScalars.map { $0 == "€" ? 0x80 : UInt8($0.value) }
    let marked: [Bytes] = [
      [0xef, 0xbb, 0xbf] + Bytes(text), [0xff, 0xfe] + little, [0xfe, 0xff] + big,
    ]
    for stored in marked + [Bytes(text), little, big, windows] {
      #expect(try StoredText.read(stored).text == text)
    }
  }

  @Test func jsonLinesSkipEmptyLinesAndKeepTheirNumbers() throws {
    var lines: [Int] = []
    lines += try JSONValue.lines(saved: Bytes("{}\r\n\r\n  \r\n{}\r\n")).map(\.number)
    #expect(lines == [1, 4])
    #expect(
      failure { try JSONValue.lines(saved: Bytes("{}\n\n{,}")).map { try $0.value() } }?.message
        .hasPrefix("line 3, column 2") == true)
  }

  @Test func aMergePatchReplacesAddsAndRemoves() throws {
    let merged = try json(#"{"a":1,"b":{"c":2,"d":3},"e":[1]}"#).merging(
      json(#"{"f":{"g":null},"b":{"c":null},"a":4,"e":[2]}"#))
    #expect(merged.description == #"{"a":4,"b":{"d":3},"e":[2],"f":{}}"#)
  }

  @Test func numbersCompareExactlyAtAnySize() throws {
    let ascending =
      try json("[-1e400,-10,-9.99,0,1e-400,0.1,1,9007199254740992,9007199254740993,1e400]").array?
      .compactMap(\.number) ?? []
    #expect(ascending.count == 10)
    #expect(zip(ascending, ascending.dropFirst()).allSatisfy { $0 < $1 && $0 != $1 })
    #expect(try json("[1.0,100,-0]") == json("[1,1e2,0]"))
  }

  @Test(arguments: [
    "1970-01-01T00:00:00Z", "1969-12-31T23:59:59Z", "2000-02-29T12:34:56Z", "2099-12-31T23:59:59Z",
  ])
  func timesReadBackAsWritten(text: String) {
    #expect(Timestamp(text)?.description == text)
    #expect(Timestamp("2001-09-09T03:46:40+02:00")?.millisecondsSince1970 == 1_000_000_000_000)
  }

  @Test func anObjectThatIsWideEnoughForAnIndexBehavesAsASmallOneDoes() throws {
    let members = (0..<100).map { "\"k\($0)\": \($0)" }.joined(separator: ",")
    var object = try #require(json("{\(members), \"\u{e9}\": 1, \"e\u{301}\": 2}").object)
    #expect([object["k0"], object["k99"], object["\u{e9}"], object["e\u{301}"]] == [0, 99, 1, 2])
    object["k5"] = nil
    object["new"] = true
    #expect([object["k5"], object["k6"], object["new"]] == [nil, 6, true])
    let reversed = JSONObject(unique: object.members.reversed())
    #expect(Set([object.json, reversed.json]).count == 1)
    #expect(failure { try json("{\(members), \"k70\": 0}") }?.message.contains("twice") == true)
  }
}
