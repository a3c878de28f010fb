import SatchelCore
import SatchelPlatform

/// Calls. The parser has checked how many arguments each has.
extension Evaluator {
  func result(of call: XPath.Call, _ focus: Focus) throws -> Value {
    func argument(_ index: Int) throws -> Value { try evaluate(call.arguments[index], focus) }
    // These do not evaluate all their arguments, or are too common to make a list of them.
    switch call.function {
    case .if: return try argument(boolean(operand(call.arguments[0], focus)) ? 1 : 2)
    case .true, .false: return .boolean(call.function == .true)
    case .not: return .boolean(try !boolean(operand(call.arguments[0], focus)))
    case .selected:
      let chosen = try text(operand(call.arguments[0], focus))
      return .boolean(chosen.hasChoice(try text(operand(call.arguments[1], focus))))
    case .coalesce:
      let first = try single(argument(0))
      return try first.isEmpty ? argument(1) : first
    case .once:
      return try focus.origin.given == nil ? argument(0) : storedValue(of: focus.origin)
    case .indexedRepeat: return try indexedRepeat(call.arguments, focus)
    case .choiceName:
      return .text(
        try choiceName(text(operand(call.arguments[0], focus)), of: call.arguments[1], focus))
    default: break
    }
    let arguments = try call.arguments.indices.map(argument)
    let result = try result(of: call, arguments, focus)
    if case .text(let text) = result {
      try Limit.payloadBytes.check(text.utf8.count)
      try spend(text.utf8.count / 16)
    }
    return result
  }

  private func result(of call: XPath.Call, _ arguments: [Value], _ focus: Focus) throws -> Value {
    let function = call.function
    switch function {
    case .if, .coalesce, .once, .indexedRepeat, .choiceName, .search, .true, .false, .not,
      .selected:
      throw SatchelError.invalid(tr("\(function.rawValue)() cannot stand here."))
    case .depend: return arguments[0]
    case .boolean, .booleanFromString, .checklist, .weightedChecklist:
      return .boolean(try logic(function, arguments))
    case .number, .int, .round, .abs, .pow, .sqrt, .exp, .exp10, .log, .log10, .pi, .sin, .cos,
      .tan,
      .asin, .acos, .atan, .atan2, .sum, .min, .max:
      return .number(try arithmetic(function, arguments))
    case .string, .concat, .join, .substr, .translate, .contains, .regex, .digest, .substringBefore,
      .substringAfter, .startsWith, .endsWith, .stringLength, .normalizeSpace,
      .base64Decode, .extractSigned, .selectedAt, .countSelected:
      let usesContext = arguments.isEmpty && function != .concat
      return try textResult(of: function, usesContext ? [.nodes([focus.node])] : arguments)
    case .today, .now, .date, .dateTime, .decimalDateTime, .decimalTime, .formatDate,
      .formatDateTime:
      return try dateResult(of: function, arguments)
    case .area, .distance, .geofence, .intersects: return try placeResult(of: function, arguments)
    case .random, .uuid, .randomize: return try chanceResult(of: call, arguments, focus)
    case .count: return .number(Double(try nodes(arguments[0]).count))
    case .countNonEmpty:
      let count = try nodes(arguments[0]).count {
        try $0.answer?.field.isGroup == true || !content(of: $0).isEmpty
      }
      return .number(Double(count))
    case .position:
      guard let set = arguments.first else {
        return .number(Double(try focus.position ?? position(of: focus.node)))
      }
      return .number(Double(try nodes(set).first.map(position) ?? 0))
    case .pulldata: return .text(try pull(arguments.map(text)))
    case .itext: return .text(try words(.translation(.text(text(arguments[0]))), focus) ?? "")
    case .version: return .text(form.version)
    case .property:
      return .text(Field.Metadata(rawValue: try text(arguments[0])).flatMap(property) ?? "")
    }
  }

  func property(_ metadata: Field.Metadata) -> String? {
    metadata == .deviceID
      ? context.deviceID?.description : metadata == .username ? context.account : nil
  }

  private func position(of node: Node) throws -> Int {
    switch node {
    case .answer(let node):
      reads?.combine(node.position)
      return node.position + 1
    case .data(let tree, let node):
      let position = tree.position(of: node)
      try spend(position / 4)
      return position + 1
    }
  }

  /// `pulldata(file, wanted column, key column, key)`. It gives the first row that has the key.
  private func pull(_ arguments: [String]) throws -> String {
    let tree = try tree(of: arguments[0])
    guard let column = tree.column(likeCollect: arguments[2]) else { return "" }
    let key = DataTree.Match.ignoringCase.key(for: arguments[3])
    let item = tree.items(of: DataTree.root, where: column, has: key, .ignoringCase).first
    return item.map { tree.text(of: $0, in: tree.column(likeCollect: arguments[1])) } ?? ""
  }

  /// The arguments, with each set of nodes replaced by its nodes' values.
  func spread(_ arguments: some Sequence<Value>) throws -> [Value] {
    try arguments.flatMap { argument -> [Value] in
      guard case .nodes(let nodes) = argument else { return [argument] }
      return try nodes.map(content)
    }
  }

  private func logic(_ function: Function, _ arguments: [Value]) throws -> Bool {
    switch function {

    case .booleanFromString: return ["true", "1"].contains(try text(arguments[0]).lowercased())
    case .checklist:
      let (least, most) = try (number(arguments[0]).javaInt, number(arguments[1]).javaInt)
      let count = try spread(arguments.dropFirst(2)).count(where: boolean)
      return count >= least && (most < 0 || count <= most)
    case .weightedChecklist:
      var sum = 0.0
      for index in stride(from: 2, to: arguments.count, by: 2) {
        for (flag, weight) in try zip(spread([arguments[index]]), spread([arguments[index + 1]]))
        where try boolean(flag) {
          sum += try number(weight)
        }
      }
      return try sum >= number(arguments[0]) && sum <= number(arguments[1])
    default: return try boolean(arguments[0])
    }
  }

  private func arithmetic(_ function: Function, _ arguments: [Value]) throws -> Double {
    /// Here a date keeps its time of day, as a fraction.
    func real(_ index: Int) throws -> Double {
      guard case .date(let date) = arguments[index] else { return try number(arguments[index]) }
      return clock.fractionalDays(to: date)
    }
    func numbers() throws -> [Double] { try spread(arguments).map(number).filter { !$0.isNaN } }
    return switch function {
    case .int: try number(arguments[0]).rounded(.towardZero)
    case .round:
      try number(arguments[0]).rounded(toPlaces: arguments.count > 1 ? real(1).javaInt : 0)
    case .sum: try numbers().reduce(0, +)
    case .min: try numbers().min() ?? .nan
    case .max: try numbers().max() ?? .nan
    case .abs: try real(0).magnitude
    case .sqrt: try real(0).squareRoot()
    case .pow: try Maths.pow(real(0), real(1))
    case .exp10: try Maths.pow(10, real(0))
    case .exp: try Maths.exp(real(0))
    case .log: try Maths.log(real(0))
    case .log10: try Maths.log10(real(0))
    case .sin: try Maths.sin(real(0))
    case .cos: try Maths.cos(real(0))
    case .tan: try Maths.tan(real(0))
    case .asin: try Maths.asin(real(0))
    case .acos: try Maths.acos(real(0))
    case .atan: try Maths.atan(real(0))
    case .atan2: try Maths.atan2(real(0), real(1))
    case .pi: .pi
    default: try number(arguments[0])
    }
  }

  private func placeResult(of function: Function, _ arguments: [Value]) throws -> Value {
    func points(_ arguments: some Sequence<Value>) throws -> [GeoPoint] {
      guard let points = GeoPoint.line(in: try spread(arguments).map(text).joined(separator: ";"))
      else {
        throw SatchelError.invalid(
          tr("\(function.rawValue)() was given something that is no place."))
      }
      try spend(10 * points.count)
      return points
    }
    switch function {
    case .area: return .number(GeoPoint.area(of: try points(arguments)))
    case .intersects:
      let line = GeoPoint.line(in: try text(arguments[0])) ?? []
      try spend(line.count * line.count / 8)
      return .boolean(GeoPoint.crossesItself(line))
    case .distance: return .number(GeoPoint.length(of: try points(arguments)))
    default:
      return .boolean(try points([arguments[0]]).first?.lies(in: points([arguments[1]])) ?? false)
    }
  }
}
