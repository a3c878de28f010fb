import SatchelCore

/// What looks like something that a schema can say, but means another thing in ODK.
extension ConditionCompiler {
  func refuseIfODKDiffers(on expression: Expression) throws {
    let textKinds: [Question.Kind] = [.text, .selectOne, .date]
    switch expression {
    case .answered(let field) where try [.integer, .decimal].contains(target(field).kind):
      throw SatchelError.invalid(tr("a number by itself is false when it is 0"))
    case .length(let field, _, _) where try !textKinds.contains(target(field).kind),
      .matches(let field, _) where try !textKinds.contains(target(field).kind):
      throw SatchelError.invalid(tr("it takes an answer of another type for text"))
    case .selected(let field, _) where try target(field).choices.isEmpty:
      throw SatchelError.invalid(tr("selected() needs a question with choices"))
    case .matches(let field, let pattern):
      guard Self.matchesWholeText(pattern), !Self.isJavaOnly(pattern) else {
        throw SatchelError.invalid(
          tr("a pattern must run from ^ to $, and use nothing that only Java knows"))
      }
      if field != nil, try Schema(.record(["pattern": pattern])).faults(in: "").isEmpty {
        throw SatchelError.invalid(tr("the pattern also matches no answer"))
      }
    case .comparison(let field, let sign, let literal, isNumber: true)
    where sign.hasSuffix("=") && !"<>".contains(sign.prefix(1)):
      let target = try target(field)
      let equals = target.choices.count { Double($0.name) == Double(literal) }
      if target.kind == .text || equals > 1 {
        throw SatchelError.invalid(tr("text is compared with a number, so 01 would equal 1"))
      }
    default: break
    }
  }

  /// Whether each alternative is tied to both ends, as ODK ties every pattern.
  private static func matchesWholeText(_ pattern: String) -> Bool {
    var alternatives = [""]
    var depth = 0
    for (character, isInClass) in unescaped(pattern) where !isInClass {
      depth += character == "(" ? 1 : character == ")" ? -1 : 0
      if character == "|", depth == 0 {
        alternatives.append("")
      } else {
        alternatives[alternatives.count - 1].append(character)
      }
    }
    return alternatives.allSatisfy {
      ($0.hasPrefix("^") || $0.hasPrefix(".*")) && ($0.hasSuffix("$") || $0.hasSuffix(".*"))
    }
  }

  /// A class inside a class, `&&`, or a dash in the middle beside a set such as `\w`.
  private static func isJavaOnly(_ pattern: String) -> Bool {
    let inClasses = String(unescaped(pattern).filter(\.isInClass).map(\.character))
    let hasLooseDash = ["w", "d", "s"].contains {
      inClasses.contains("\u{1}\($0)-") && !inClasses.contains("\u{1}\($0)-]")
    }
    return inClasses.contains("[") || inClasses.contains("&&") || hasLooseDash
  }

  /// Its characters. An escaped letter follows U+0001, and any other escaped character is just that.
  private static func unescaped(_ pattern: String) -> [(character: Character, isInClass: Bool)] {
    var result: [(character: Character, isInClass: Bool)] = []
    var rest = pattern[...]
    var isInClass = false
    while let character = rest.popFirst() {
      result.append((character == "\\" ? "\u{1}" : character, isInClass))
      if character == "\\" {
        if let next = rest.popFirst(), next.isLetter { result.append((next, isInClass)) }
      } else {
        isInClass = isInClass ? character != "]" : character == "["
      }
    }
    return result
  }
}
