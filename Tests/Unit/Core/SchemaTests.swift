import SatchelCore
import SatchelCrypto
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct SchemaTests {
  @Test(PublicData.isNeeded) func thePublicSuitePassesOrIsRefusedByKeyword() throws {
    let outside = [
      "patternProperties", "propertyNames", "dependentSchemas", "prefixItems", "$defs", "$ref",
      "unevaluatedProperties",
    ]
    var passed = 0
    var refused = 0
    for file in try (PublicData.folder / "json-schema").files("json") {
      for group in try [JSONValue](json: JSONValue(parsing: file.bytes)) {
        let source = try #require(group["schema"])
        let cases = try group.list("tests")
        if let error = failure(of: { try Schema(source) }) {
          #expect(outside.contains(where: error.message.contains), "\(file.name): \(error)")
          refused += cases.count
          continue
        }
        for test in cases {
          #expect(
            try Schema(source).faults(in: #require(test["data"])).isEmpty == test.get("valid"),
            "\(file.name): \(source) \(test)")
          passed += 1
        }
      }
    }
    #expect((passed, refused) == (704, 66))
  }

  @Test(arguments: [
    ("^(a+)+$", 60), ("(a|aa)*b\\d", 300), ("[a-z]*[0-9]", 900_000), ("^(\\w+\\s?)*$", 5000),
  ])
  func noPatternHangsAndNoneIsTakenAsPassed(pattern: String, length: Int) throws {
    let text = JSONValue.string(String(repeating: "a", count: length) + "!b")
    for schema in [
      JSONValue.record(["pattern": pattern]),
      .record(["not": JSONValue.record(["pattern": pattern])]),
    ] {
      #expect(try Schema(schema).faults(in: text).first?.reason.contains("too many steps") == true)
    }
  }

  @Test func anOrdinaryPatternChecksTheLongestAnswer() throws {
    #expect(
      try Schema(json(#"{"pattern": "^[a-z ]*$"}"#)).faults(
        in: .string(String(repeating: "a", count: 999_000))
      ).isEmpty)
    #expect(try Schema(json(#"{"pattern": "^a$"}"#)).faults(in: .string("a\n")).count == 1)
  }

  @Test func everyFaultyFieldIsNamed() throws {
    let schema = try Schema(
      json(
        #"{"required": ["a"], "properties": {"b": {"items": {"properties": {"c": {"maximum": 1}}}}, "d": {"type": "string"}}}"#
      ))
    #expect(
      try schema.faults(in: json(#"{"b": [{"c": 0}, {"c": 2}], "d": 1}"#)).map(\.field) == [
        "a", "b.1.c", "d",
      ])
  }

  @Test(arguments: [
    ("flow", "2.5", "2.5"), ("serial", "007", "\"007\""), ("serial", "1E5", "\"1E5\""),
    ("place.lat", "-1", "-1"), ("ok", "Yes", "true"),
    ("tags", "a, b", #"["a","b"]"#), ("grade", "2", "2"),
  ])
  func aTypedValueTakesItsFieldsType(field: String, text: String, expected: String) throws {
    #expect(try form().patch(setting: field, to: text)[dotted: field]?.description == expected)
  }

  @Test(arguments: [("flow", "2,500"), ("flow", "1 20"), ("ok", "perhaps"), ("flwo", "1")])
  func aTypedValueThatDoesNotFitIsRefusedByName(field: String, text: String) {
    #expect(failure { try form().patch(setting: field, to: text) }?.message.contains(field) == true)
  }

  private func form() throws -> Form {
    let text = Bytes(
      """
      {"id": "f", "version": 1, "schema": {"properties": {"flow": {"type": "number"}, "serial": {"type": "string"},
       "ok": {"type": "boolean"}, "grade": {"enum": [1, 2]}, "tags": {"type": "array", "items": {"type": "string"}},
       "place": {"properties": {"lat": {"type": "number"}}}}}}
      """)
    return try Form(text: text, hash: Digest(of: text))
  }
}
