import SatchelCore

/// An expression, in the part of XPath 1.0 that JavaRosa runs.
indirect enum XPath: Sendable {
  case text(String)
  case number(Double)
  case negated(XPath)
  /// Operators of one precedence, from left to right. It is flat, so that a long one is not deep.
  case chain(XPath, [(Operator, XPath)])
  case call(Call)
  case path(Path)

  enum Operator: String, CaseIterable, Sendable {
    case or, and
    case equal = "="
    case unequal = "!="
    case atMost = "<="
    case atLeast = ">="
    case less = "<"
    case more = ">"
    case plus = "+"
    case minus = "-"
    case times = "*"
    case div, mod

    var precedence: Int {
      switch self {
      case .or: 1
      case .and: 2
      case .equal, .unequal: 3
      case .less, .atMost, .more, .atLeast: 4
      case .plus, .minus: 5
      case .times, .div, .mod: 6
      }
    }
  }

  struct Call: Sendable {
    let function: Function
    let arguments: [XPath]
    /// Its place in the expression's text, which tells one `random()` from the next.
    let offset: Int
    let traits: Traits

    init(function: Function, arguments: [XPath], offset: Int) {
      self.function = function
      self.arguments = arguments
      self.offset = offset
      traits = Traits(of: function, arguments)
    }
  }

  struct Path: Sendable {
    enum Start: Sendable {
      case document, context
      /// `current()`: the node whose rule this is, even inside a predicate.
      case current
      case instance(String)
      case nodes(XPath)
    }

    var start: Start { didSet { self = Path(start: start, steps: steps) } }
    var steps: [Step] { didSet { self = Path(start: start, steps: steps) } }
    /// Of each field on its way among its parent's children, if it only goes down from the top.
    private(set) var positions: [Int]?
    private(set) var traits: Traits
    /// The name, if it is just that of a child of the context.
    private(set) var childName: String?

    /// - Parameter document: The top of the form's answers.
    init(start: Start, steps: [Step], in document: Field? = nil) {
      self.start = start
      self.steps = steps
      traits = Traits(startingAt: start, steps)
      if case .context = start, case let moves = steps.filter({ !$0.isIdle }), moves.count == 1,
        moves[0].predicates.isEmpty, case .child(let name) = moves[0].axis
      {
        childName = name
      }
      guard case .document = start, var field = document else { return }
      var found: [Int] = []
      for step in steps {
        guard case .child(let name) = step.axis, step.predicates.isEmpty, let child = field[name]
        else { return }
        found.append(child.index)
        field = child
      }
      positions = found
    }
  }

  struct Step: Sendable {
    enum Axis: Sendable, Equatable {
      /// Without its namespace. An attribute's name starts with `@`.
      case child(String)
      case anyChild, parent, same
    }

    let axis: Axis
    var predicates: [XPath] = []
  }
}

extension XPath {
  static func child(_ name: String) -> XPath {
    .path(Path(start: .context, steps: [Step(axis: .child(name))]))
  }

  var path: Path? { if case .path(let path) = self { path } else { nil } }
  var call: Call? { if case .call(let call) = self { call } else { nil } }
  var literal: String? { if case .text(let text) = self { text } else { nil } }

  var childName: String? {
    path?.childName
  }

  /// The expressions directly inside it that share its context. Predicates have their own.
  var operands: [XPath] {
    switch self {
    case .text, .number: []
    case .negated(let inner): [inner]
    case .chain(let first, let rest): [first] + rest.map(\.1)
    case .call(let call): call.arguments
    case .path(let path): if case .nodes(let inner) = path.start { [inner] } else { [] }
    }
  }

  /// Visits it and all that is inside it.
  func forEachPart(_ visit: (XPath) -> Void) {
    visit(self)
    for part in operands + (path?.steps.flatMap(\.predicates) ?? []) { part.forEachPart(visit) }
  }

  func hasPart(where matches: (XPath) -> Bool) -> Bool {
    matches(self) || operands.contains { $0.hasPart(where: matches) }
      || path?.steps.contains { $0.predicates.contains { $0.hasPart(where: matches) } } == true
  }

  func calls(_ functions: Function...) -> Bool {
    hasPart { $0.call.map { functions.contains($0.function) } ?? false }
  }

  /// Whether, as part of a predicate, it can differ from one item of a list to the next.
  var readsContext: Bool {
    if let path, case .context = path.start { return true }
    if let call, call.arguments.isEmpty, call.function.arity != 0...0 || call.function == .random {
      return true
    }
    return operands.contains(where: \.readsContext)
  }

  /// Whether, as a predicate, it may choose by position.
  var mayCountItems: Bool {
    switch self {
    case .chain(_, let rest): rest[0].0.precedence > Operator.less.precedence || calls(.position)
    case .call(let call): !call.function.givesBoolean || calls(.position)
    default: true
    }
  }
}

extension XPath.Step {
  fileprivate var isIdle: Bool { axis == .same && predicates.isEmpty }
}
