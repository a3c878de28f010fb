import SatchelCore

/// Tells from a calculation what it gives, since an XLSForm declares every one as text.
struct CalculatedTypes {
  private static let mostDepth = 50

  private var known: [ObjectIdentifier: AnswerKind?] = [:]
  private var depth = 0

  mutating func kind(of field: Field) -> AnswerKind { calculatedKind(of: field) ?? .text }

  /// Nil for one that says nothing either way: empty text, or the calculation's own node.
  private mutating func calculatedKind(of field: Field) -> AnswerKind? {
    let isTypedInto = field.control != nil && !field.isAlwaysReadOnly
    guard field.type == .text, let calculation = field.calculation, !isTypedInto else {
      return Self.declaredKind(of: field)
    }
    if let kind = known[ObjectIdentifier(field)] { return kind }
    guard depth < Self.mostDepth else { return .unknown }
    known.updateValue(nil, forKey: ObjectIdentifier(field))
    depth += 1
    let kind = kind(of: calculation, in: field)
    depth -= 1
    known.updateValue(kind, forKey: ObjectIdentifier(field))
    return kind
  }

  private static func declaredKind(of field: Field) -> AnswerKind {
    switch field.type {
    case .text: .text
    case .integer: .integer
    case .decimal: .decimal
    case .date: .date
    case .time: .time
    case .dateTime: .dateTime
    case .point: .point
    case .line: field.isShape ? .shape : .line
    case .file: .file
    case .choices: .list
    }
  }

  private mutating func kind(of expression: XPath, in field: Field) -> AnswerKind? {
    switch expression {
    case .text(let text):
      return text.isEmpty ? nil : JSONNumber(plain: text) == nil ? .text : .decimal
    // A comparison is stored as 1 or 0.
    case .number, .negated, .chain: return .decimal
    case .call(let call): return kind(of: call, in: field)
    case .path(let path):
      guard let other = field.field(at: path), !other.isGroup else { return .unknown }
      switch calculatedKind(of: other) {
      case nil: return nil
      case .integer, .decimal: return .decimal
      case .date, .time, .dateTime: return .dateTime
      case .unknown: return .unknown
      default: return .text
      }
    }
  }

  private mutating func kind(of call: XPath.Call, in field: Field) -> AnswerKind? {
    switch call.function {
    case .if: kind(ofAny: call.arguments.dropFirst(), in: field)
    case .coalesce: kind(ofAny: call.arguments[...], in: field)
    case .once, .depend, .indexedRepeat: kind(of: call.arguments[0], in: field)
    case .pulldata: .unknown
    case .today, .now, .date, .dateTime: .dateTime
    case .formatDate, .formatDateTime: call.arguments[1].literal == "%Y-%m-%d" ? .date : .text
    case .string, .concat, .join, .substr, .translate, .digest, .substringBefore, .substringAfter,
      .normalizeSpace, .base64Decode, .extractSigned, .selectedAt, .randomize, .version, .property,
      .uuid, .choiceName, .itext, .search:
      .text
    default: .decimal
    }
  }

  private mutating func kind(ofAny results: ArraySlice<XPath>, in field: Field) -> AnswerKind? {
    let kinds = results.compactMap { kind(of: $0, in: field) }
    return kinds.allSatisfy { $0 == kinds[0] } ? kinds.first : .unknown
  }
}
