internal import CPCRE2

/// A regular expression whose work is counted, so that no answer can make it hang.
///
/// PCRE2's own match limit starts again at each position of the subject. A callout before every
/// item counts across positions, and across all the strings of one report.
package final class Pattern: @unchecked Sendable {  // Compiled code is only read.
  let source: String
  private let code: OpaquePointer

  /// How many steps one callout counts for.
  private let weight: Int

  /// A pattern of JSON Schema, which may match anywhere.
  convenience init(_ source: String) throws {
    var text = source
    for (long, short) in Self.categories {
      text = text.replacing("p{\(long)}", with: "p{\(short)}").replacing(
        "P{\(long)}", with: "P{\(short)}")
    }
    try self.init(source, as: text, options: PCRE2_DOLLAR_ENDONLY | PCRE2_ALT_BSUX)
    guard weight == 1 else {
      throw SatchelError.invalid(
        tr("back-references, and repeats of at least 1,001, are not supported."))
    }
  }

  /// - Parameter text: `source` in PCRE2's own dialect. Its classes are Unicode's, as on Android.
  package convenience init(_ source: String, matchingWholeTextAs text: String) throws {
    try self.init(source, as: text, options: PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_UCP)
  }

  private init(_ source: String, as text: String, options dialect: UInt32) throws {
    self.source = source
    let options = dialect | PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C | PCRE2_AUTO_CALLOUT
    var failure = Int32(0)
    var offset = 0
    guard
      let code = pcre2_compile_8(
        Bytes(text) + [0], text.utf8.count, options, &failure, &offset, nil)
    else {
      var message = Bytes(repeating: 0, count: 256)
      let length = max(0, pcre2_get_error_message_8(failure, &message, message.count))
      throw SatchelError.invalid(
        tr("it is not a regular expression (\(Bytes(message[..<Int(length)]).text))."))
    }
    self.code = code
    // These two do much work between callouts.
    var backReferences: UInt32 = 0
    pcre2_pattern_info_8(code, UInt32(PCRE2_INFO_BACKREFMAX), &backReferences)
    let repeats = source.utf8.split(separator: UInt8(ascii: "{")).dropFirst()
      .compactMap { Int(digits: $0.prefix(while: \.isDigit)) }
    weight = backReferences == 0 && repeats.allSatisfy { $0 <= 1000 } ? 1 : 1000
  }

  deinit { pcre2_code_free_8(code) }

  /// Whether the pattern matches `text`, or nil once `steps` have run out.
  package func matches(_ text: String, steps: inout Int) -> Bool? {
    let context = pcre2_match_context_create_8(nil)
    let match = pcre2_match_data_create_8(1, nil)
    defer {
      pcre2_match_data_free_8(match)
      pcre2_match_context_free_8(context)
    }
    pcre2_set_heap_limit_8(context, 32 * 1024)
    pcre2_set_match_limit_8(context, UInt32(Limit.patternSteps.maximum))
    var meter = Meter(steps: steps - text.utf8.count / 16, weight: weight)
    let status = withUnsafeMutablePointer(to: &meter) { meter in
      pcre2_set_callout_8(
        context,
        { block, meter in
          guard let block, let meter = meter?.assumingMemoryBound(to: Meter.self) else { return 0 }
          return meter.pointee.move(to: block.pointee.current_position) ? 0 : PCRE2_ERROR_CALLOUT
        }, meter)
      return pcre2_match_8(code, Bytes(text) + [0], text.utf8.count, 0, 0, match, context)
    }
    steps = meter.steps
    return status >= 0 ? true : status == PCRE2_ERROR_NOMATCH ? false : nil
  }

  private struct Meter {
    var steps: Int
    let weight: Int
    var position = 0

    mutating func move(to next: Int) -> Bool {
      steps -= weight + abs(next - position)
      position = next
      return steps >= 0
    }
  }

  // Not translated: these are Unicode's names.
  /// ECMA-262's long names for Unicode categories, which PCRE2 lacks.
  private static let categories = [
    "Letter": "L", "Lowercase_Letter": "Ll", "Uppercase_Letter": "Lu", "Mark": "M", "Number": "N",
    "Decimal_Number": "Nd", "digit": "Nd", "Punctuation": "P", "Symbol": "S", "Separator": "Z",
  ]
}
