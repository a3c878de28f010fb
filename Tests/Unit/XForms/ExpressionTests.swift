import SatchelCore
import Testing

@testable import SatchelXForms
@testable import TestSupport

@Suite(.failsOnHang) struct ExpressionTests {
  private static let instance =
    "<empty/><shape>0 0 0 0;0 0.01 0 0;0.01 0.01 0 0;0 0 0 0</shape><n>12</n><hidden>x</hidden><many>a b c</many><day>2027-03-04</day><r><v/></r><result/>"
  private static let model = """
    <instance id="towns"><root><item><name>a</name><label>Alpha</label><size>5</size></item><item><name>b</name><label>Beta</label><size>20</size></item><item><name>c</name><label>Gamma</label><size>30</size></item></root></instance>
    <bind nodeset="/data/n" type="int"/><bind nodeset="/data/hidden" relevant="false()"/><bind nodeset="/data/day" type="date"/><bind nodeset="/data/r/v" type="int"/>
    """
  private static let body = """
    <select ref="/data/many"><label>Many</label><item><label>Apple</label><value>a</value></item><item><label>Bean</label><value>b</value></item><item><label>Corn</label><value>c</value></item></select>
    <group ref="/data/r"><repeat nodeset="/data/r"><input ref="/data/r/v"><label>V</label></input></repeat></group>
    """

  private func evaluate(_ expression: String, now: String = "2027-03-04T10:00:00Z") throws
    -> FinishedContent
  {
    let escaped = expression.replacing("&", with: "&amp;").replacing("<", with: "&lt;")
    let bind = #"<bind nodeset="/data/result" calculate="string(\#(escaped))"/>"#
    let rules = try rules(
      for: xform(Self.instance, model: Self.model + bind, body: Self.body), now: now)
    let start = ReportContent(payload: try rules.start(from: [:]), photos: [])
    return try rules.finish(
      rules.apply([.patch(json(#"{"r": [{"v": 2}, {"v": 5}, {"v": 3}]}"#))], to: start))
  }

  /// Each result is what JavaRosa 5.1.0 gave for the same form.
  @Test(
    arguments: [
      ("1 + 2 * 3 - 4 div 8", "6.5"),
      ("7 mod 3", "1"), ("'e\u{301}' = '\u{e9}'", "false"), ("base64-decode('w4l0w6k')", ""),
      ("decimal-time('2026-02-03T07:10:20.000Z')", "0.2988425925941556"),
      ("-7 mod 3", "-1"),
      ("1 div 3", "0.3333333333333333"),
      ("10000000 * 1000", "1.0E10"),
      ("0.00001 * 1", "1.0E-5"),
      ("1 div 0 > 5", "true"),
      ("'01' = 1", "true"),
      ("'a' = 'A'", "false"),
      ("'' = 0", "false"),
      ("/data/empty = ''", "true"),
      ("/data/empty != 5", "true"),
      ("/data/empty + 1", "NaN"),
      ("/data/empty < 1", "false"),
      ("/data/hidden", ""),
      ("count(/data/hidden)", "0"),
      ("boolean(0)", "false"),
      ("boolean('0')", "true"),
      ("boolean(/data/n)", "true"),
      ("not('')", "true"),
      ("true() = 'x'", "true"),
      ("1 < 2 < 3", "true"),
      ("number(' 12 ')", "12"),
      ("number('1e3')", "NaN"),
      ("int(-2.7)", "-2"),
      ("round(2.5)", "3"),
      ("round(-2.5)", "-2"),
      ("round(1.005, 2)", "1.01"),
      ("round(1234.5, -2)", "1200"),
      ("pow(2, 10)", "1024"),
      ("abs(-3)", "3"),
      ("sqrt(16) + exp(0) + log10(100) + exp10(2)", "107"),
      ("round(atan2(1, 1) * 4 - pi() + sin(0) + cos(0), 6)", "1"),
      ("sum(/data/r/v)", "10"),
      ("max(/data/r/v)", "5"),
      ("min(/data/r/v)", "2"),
      ("count(/data/r[v > 2])", "2"),
      ("count-non-empty(/data/r/v)", "3"),
      ("/data/r[position() = 3]/v", "3"),
      ("indexed-repeat(/data/r/v, /data/r, 2)", "5"),
      ("join('-', /data/r/v)", "2-5-3"),
      ("concat(/data/r/v)", "253"),
      ("concat('a', 1, 2.50, true())", "a12.5true"),
      ("coalesce(/data/empty, 'b')", "b"),
      ("if(/data/n > 3, 'big', 'small')", "big"),
      ("string-length(/data/n)", "2"),
      ("string-length('née')", "3"),
      ("substr('satchel', 1, 4)", "atc"),
      ("substr('satchel', -3)", "hel"),
      ("substring-before('a-b-c', '-')", "a"),
      ("substring-after('a-b-c', '-')", "b-c"),
      ("translate('abc', 'ab', 'X')", "Xc"),
      ("normalize-space('  a   b ')", "a b"),
      ("contains('abc', 'bc') and starts-with('abc', 'a') and ends-with('abc', 'c')", "true"),
      ("regex('12345', '[0-9]{4}')", "false"),
      ("regex(/data/n, '[0-9]{2}')", "true"),
      (#"regex('a.b-c@d.org', '^[\w-\.]+@([\w-]+\.)+[\w-]{2,4}$')"#, "true"),
      ("regex('b', '[a-z&&[^aeiou]]')", "true"),
      ("regex('e', '[a-z&&[^aeiou]]')", "false"),
      (#"regex('aa', '(a)\1')"#, "true"),
      (#"regex('Ab', '\p{Upper}\p{Lower}')"#, "true"),
      ("selected(/data/many, 'b')", "true"),
      ("selected(/data/many, 'a b')", "true"),
      ("count-selected(/data/many)", "3"),
      ("selected-at(/data/many, 1)", "b"),
      ("selected-at(/data/many, 5)", ""),
      ("boolean-from-string('TRUE')", "true"),
      ("checklist(1, 2, true(), false(), true())", "true"),
      ("weighted-checklist(2, 3, true(), 2, false(), 5)", "true"),
      ("/data/day - date('2027-03-01')", "3"),
      ("/data/day > date('2027-03-03')", "true"),
      ("/data/day = '2027-03-04'", "true"),
      ("string(date(/data/day + 28))", "2027-04-01"),
      ("number(date('1970-01-11'))", "10"),
      ("decimal-date-time('1970-01-02T12:00:00.000Z')", "1.5"),
      ("format-date(/data/day, '%e %b %y, %a')", "4 Mar 27, Thu"),
      (
        "format-date-time('2027-03-04T05:06:07.089Z', '%Y-%m-%d %H:%M:%S.%3 %h %n')",
        "2027-03-04 05:06:07.089 5 3"
      ),
      ("format-date(/data/empty, '%Y')", ""),
      ("int((date('2027-03-04') - date('2000-01-01')) div 365.25)", "27"),
      ("digest('abc', 'MD5', 'hex')", "900150983cd24fb0d6963f7d28e17f72"),
      ("digest('abc', 'SHA-256')", "ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0="),
      ("base64-decode('w6ls')", "él"),
      ("string-length(uuid(7))", "7"),
      ("round(distance(/data/shape))", "3801"),
      ("round(area(/data/shape))", "619594"),
      ("instance('towns')/root/item[name = 'b']/label", "Beta"),
      ("count(instance('towns')/root/item[size > current()/../n])", "2"),
      ("jr:choice-name('b', '/data/many')", "Bean"),
      ("once(5)", "5"),
    ] as [(String, String)])
  func itGivesWhatJavaRosaGives(expression: String, expected: String) throws {
    let finished = try evaluate(expression)
    #expect(finished.flags == [])
    #expect(finished.content.payload["result"]?.string ?? "" == expected)
  }

  @Test(arguments: [
    ("/data/r[2]/v", "5"), ("max(-3, -2)", "-2"), ("today()", "2027-03-04"),
    ("format-date-time(now(), '%H:%M')", "23:30"),
    ("geofence('0.002 0.008', /data/shape)", "true"),
    ("geofence('0.008 0.002', /data/shape)", "false"),
    ("version()", "1"), ("decimal-time('18:00:00.000-03:00')", "0.75"),
    ("random() < 1 and random() != random()", "true"),
    ("count(randomize(instance('towns')/root/item, 42))", "3"),
    ("extract-signed('AAAA', 'AAAA')", ""),
  ])
  func itGivesWhatTheSpecificationSays(expression: String, expected: String) throws {
    #expect(
      try evaluate(expression, now: "2027-03-04T23:30:00-03:00").content.payload["result"]?.string
        ?? "" == expected)
  }

  @Test(arguments: [
    ("stringlength(.)", "Did you mean `string-length`?"),
    ("if(1, 2)", "if() does not take 2 arguments"),
    ("//n", "no // in paths"), ("/data/n | /data/day", "no | between"),
    ("ancestor::data", "no axis ancestor"),
    ("1 +", "cannot be read"), ("instance('nowhere')/root", "no list nowhere"),
    ("regex('a', '(')", "not a regular expression"),
    (String(repeating: "(", count: 5000) + "1", "levels of nesting"),
  ])
  func whatCannotBeRunIsRefusedByName(expression: String, words: String) throws {
    let fault = try #require(failure { try evaluate(expression) }?.faults.first)
    #expect(fault.field == "result")
    #expect(fault.reason.contains(words))
  }

  @Test(arguments: [
    "/data/r/v + 1", "format-date('soon', '%Y')", "date(1 div 0)",
    "regex('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!b', '(a|aa)+(a|aa)+b')",
    "uuid(2000000000)",
  ])
  func aRuleThatFailsIsFlaggedAndHoldsNothingUp(expression: String) throws {
    let finished = try evaluate(expression)
    #expect(finished.faults == [])
    #expect(finished.flags.map(\.field) == ["result"])
  }

  @Test func rulesThatGoRoundInACircleAreRefused() {
    let model =
      #"<bind nodeset="/data/a" calculate="/data/b + 1"/><bind nodeset="/data/b" relevant="/data/a > 1"/>"#
    #expect(
      failure { try XForm(parsing: xform("<a/><b/>", model: model)) }?.faults.first?.reason
        .contains("depends on itself") == true)
  }

  @Test func aLongChainOfCalculationsDoesNotOverflowTheStack() throws {
    let count = 3000
    let binds = (0..<count).map {
      #"<bind nodeset="/data/c\#($0)" type="int" calculate="/data/c\#($0 + 1) + 1"/>"#
    }
    let instance = (0..<count).map { "<c\($0)/>" }.joined() + "<c\(count)>0</c\(count)>"
    let rules = try rules(
      for: xform(instance, model: binds.joined(), body: #"<input ref="/data/c\#(count)"/>"#))
    #expect(try rules.start(from: [:])["c0"] == 3000)
  }

  @Test(arguments: [
    ("Read the **consent** _aloud_", "Read the [b:consent] [i:aloud]"),
    ("snake_case_name 2 * 3", "snake_case_name 2 * 3"),
    ("## Part 2\nNext", "[b:Part 2]\nNext"),
    (#"<span style="color:red">Stop</span><script>x</script>"#, "Stop<script>x</script>"),
    ("[Guide](javascript:x)", "Guide (javascript:x)"), (#"\*not\* this"#, "*not* this"),
  ])
  func markdownIsStyleAndAllElseIsText(label: String, expected: String) {
    let runs = Markup(parsing: label).runs.map {
      $0.isBold ? "[b:\($0.text)]" : $0.isItalic ? "[i:\($0.text)]" : $0.text
    }
    #expect(runs.joined() == expected)
  }
}
