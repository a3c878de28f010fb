extension Schema {
  /// Every way in which `value` breaks the schema, up to 200. A reason never quotes an answer.
  package func faults(in value: JSONValue) -> [FieldFault] {
    var checker = SchemaChecker()
    checker.check(value, against: self)
    // Running out inside a `not` must not pass for valid.
    return checker.exhaustion.map { [$0] } ?? checker.faults
  }
}

private struct SchemaChecker {
  var faults: [FieldFault] = []
  var exhaustion: FieldFault?
  var path: [String] = []
  var patternSteps = Limit.patternSteps.maximum

  mutating func check(_ value: JSONValue, against schema: Schema) {
    for rule in schema.rules where exhaustion == nil {
      switch value {
      case .number(let number): check(number, rule)
      case .string(let text): check(text, rule)
      case .array(let items): check(items, rule)
      case .object(let object): check(object, rule)
      case .null, .bool: break
      }
      checkAnyType(value, rule)
    }
  }

  mutating func checkAnyType(_ value: JSONValue, _ rule: Schema.Rule) {
    switch rule {
    case .never: fail(tr("is not allowed here"))
    case .type(let types) where !types.contains { $0.fits(value) }:
      let isForNumbers = types.contains(.number) || types.contains(.integer)
      let doubt = isForNumbers ? value.string?.doubt ?? "" : ""
      fail(tr("must be \(types.map(\.phrase).joined(separator: tr(" or ")))\(doubt)"))
    case .choices(let list, let set)
    where !(list.count <= 8 ? list.contains(value) : set.contains(value)):
      let names = list.map { $0.string ?? $0.description }.joined(separator: ", ")
      let short = names.abridged(to: 200)
      fail(list.count == 1 ? tr("must be \(short)") : tr("must be one of: \(short)"))
    case .allOf(let schemas): for schema in schemas { check(value, against: schema) }
    case .anyOf(let schemas):
      if !schemas.contains(where: { $0.rules.isEmpty || fits(value, $0) }) {
        fail(tr("fits none of the allowed choices"))
      }
    case .oneOf(let schemas):
      let count = schemas.count { fits(value, $0) }
      if count != 1 {
        fail(
          count == 0
            ? tr("fits none of the allowed choices") : tr("fits several of the allowed choices"))
      }
    case .not(let schema):
      if fits(value, schema) { fail(tr("has a value that the form rules out")) }
    case .conditional(let condition, let then, let otherwise):
      if let branch = fits(value, condition) ? then : otherwise { check(value, against: branch) }
    default: break
    }
  }

  mutating func check(_ number: JSONNumber, _ rule: Schema.Rule) {
    switch rule {
    case .bound(let bound, .minimum) where number < bound: fail(tr("must be at least \(bound)"))
    case .bound(let bound, .maximum) where number > bound: fail(tr("must be at most \(bound)"))
    case .bound(let bound, .exclusiveMinimum) where number <= bound:
      fail(tr("must be more than \(bound)"))
    case .bound(let bound, .exclusiveMaximum) where number >= bound:
      fail(tr("must be less than \(bound)"))
    case .multipleOf(let divisor) where !number.isMultiple(of: divisor):
      fail(tr("must be a multiple of \(divisor)"))
    default: break
    }
  }

  mutating func check(_ text: String, _ rule: Schema.Rule) {
    switch rule {
    case .length(let range): check(text.unicodeScalars.count, in: range) { $0.counted("character") }
    case .pattern(let pattern):
      switch pattern.matches(text, steps: &patternSteps) {
      case true?: break
      case false?:
        fail(
          tr("must match the pattern \(PatternRespeller.usual(pattern.source).abridged(to: 200))"))
      case nil:
        exhaustion = fault(tr("takes too many steps to check against its pattern; shorten it"))
      }
    case .format(.date) where CalendarDay(text) == nil:
      fail(tr("must be a date such as 2027-03-04\(text.doubt)"))
    case .format(.time) where TimeOfDay(Bytes(text)[...]) == nil:
      fail(tr("must be a time with its zone, such as 14:30:00Z"))
    case .format(.dateTime) where Timestamp(text) == nil:
      fail(tr("must be a date and time such as 2027-03-04T14:30:00Z"))
    default: break
    }
  }

  mutating func check(_ items: [JSONValue], _ rule: Schema.Rule) {
    switch rule {
    case .items(let schema):
      for (index, item) in items.enumerated() { check(item, named: String(index), against: schema) }
    case .itemCount(let range): check(items.count, in: range) { $0.counted("item") }
    case .uniqueItems where Set(items).count < items.count: fail(tr("must not have an item twice"))
    default: break
    }
  }

  mutating func check(_ object: JSONObject, _ rule: Schema.Rule) {
    switch rule {
    case .properties(let names, let schemas):
      // A large form has many more questions than a report has answers.
      let answers = object.members.compactMap { name, value in
        names.position(of: name).map { (position: $0, name: name, value: value) }
      }
      for (position, name, value) in answers.sorted(by: { $0.position < $1.position }) {
        check(value, named: name, against: schemas[position])
      }
    case .additionalProperties(let schema, let named):
      for (name, value) in object.members where !named.contains(Bytes(name)) {
        check(value, named: name.abridged(to: 100), against: schema)
      }
    case .required(let names, let trigger) where trigger.map { object[$0] != nil } ?? true:
      for name in names where object[name] == nil {
        path.append(name)
        fail(trigger.map { tr("is required when \($0) is given") } ?? tr("is required"))
        path.removeLast()
      }
    default: break
    }
  }

  mutating func check(_ value: JSONValue, named name: String, against schema: Schema) {
    path.append(name)
    check(value, against: schema)
    path.removeLast()
  }

  mutating func check(_ count: Int, in range: ClosedRange<Int>, amount: (Int) -> String) {
    if count < range.lowerBound { fail(tr("must have at least \(amount(range.lowerBound))")) }
    if count > range.upperBound { fail(tr("must have at most \(amount(range.upperBound))")) }
  }

  mutating func fits(_ value: JSONValue, _ schema: Schema) -> Bool {
    let earlier = faults
    faults = []
    defer { faults = earlier }
    check(value, against: schema)
    return faults.isEmpty
  }

  mutating func fail(_ reason: String) {
    if faults.count < 200 { faults.append(fault(reason)) }
  }

  func fault(_ reason: String) -> FieldFault {
    FieldFault(path.joined(separator: ".").abridged(to: 300), reason)
  }
}

extension Schema.ValueType {
  fileprivate func fits(_ value: JSONValue) -> Bool {
    switch (self, value) {
    case (.null, .null), (.boolean, .bool), (.object, .object), (.array, .array),
      (.number, .number), (.string, .string):
      true
    case (.integer, .number(let number)): number.isInteger
    default: false
    }
  }

  fileprivate var phrase: String {
    switch self {
    case .null: tr("empty")
    case .boolean: tr("true or false")
    case .object: tr("a group of answers")
    case .array: tr("a list")
    case .number: tr("a number")
    case .integer: tr("a whole number")
    case .string: tr("text")
    }
  }
}
