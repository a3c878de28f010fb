import SatchelCore

/// A report as it was before an edit. It tells which rules still read what they read then, and so
/// have no cause to be run again.
final class EarlierAnswers {
  /// A rule of a field. That of a count is run for the node that holds the repeat.
  enum Rule: Hashable { case calculation, relevance, count }

  /// A hash of the answers that one run of a rule has read.
  typealias Reads = Int

  private struct Key: Hashable {
    let field: ObjectIdentifier
    let rule: Rule
  }

  private let load: () throws -> [Evaluator]
  private var found: [Key: [Reads: [AnswerNode]]] = [:]
  /// Most edits never ask, so they are not loaded until one does.
  private(set) lazy var versions = (try? load()) ?? []

  init(_ load: @escaping () throws -> [Evaluator]) { self.load = load }

  /// The nodes for which that rule read just this. Entries can have moved, so any may be the one.
  func nodes(whose rule: Rule, of field: Field, read reads: Reads) -> [AnswerNode] {
    let key = Key(field: ObjectIdentifier(field), rule: rule)
    if found[key] == nil {
      let runs = versions.flatMap { $0.runs(of: rule, of: field) }
      found[key] = Dictionary(grouping: runs, by: \.reads).mapValues { $0.map(\.node) }
    }
    return found[key]?[reads] ?? []
  }
}

extension Evaluator {
  /// Runs a rule, and notes which answers it reads. The clock, the language, lists and chance are
  /// not among those, so none of them is a cause to run it again.
  func traced<Value>(_ body: () throws -> Value) throws -> (
    result: Result<Value, SatchelError>, reads: EarlierAnswers.Reads
  ) {
    let outer = reads
    defer { reads = outer }
    reads = Hasher()
    let result: Result<Value, SatchelError>
    do { result = .success(try body()) } catch let error as SatchelError {
      result = .failure(error)
    }
    return (result, reads?.finalize() ?? 0)
  }

  /// How many entries a repeat's count asks for.
  func count(of field: Field, in parent: AnswerNode) throws -> Int {
    guard let rule = field.count else { return 0 }
    return max(0, try number(evaluate(rule, Focus(on: newEntry(of: field, in: parent)))).javaInt)
  }

  fileprivate func runs(of rule: EarlierAnswers.Rule, of field: Field) -> [(
    node: AnswerNode, reads: EarlierAnswers.Reads
  )] {
    let lineage = field.lineage.dropFirst().dropLast(rule == .count ? 1 : 0)
    let nodes = lineage.reduce([document]) { nodes, step in
      nodes.flatMap { $0.nodes(of: step) }
    }
    func run(for node: AnswerNode) throws {
      guard rule != .count else {
        _ = try count(of: field, in: node)
        return
      }
      let expression = rule == .calculation ? field.calculation : field.relevant
      _ = try expression.map { try single(evaluate($0, Focus(on: node))) }
    }
    return nodes.filter { $0.given != nil || isRelevant($0) }.compactMap { node in
      attempt(for: node) { (node, try traced { try run(for: node) }.reads) }
    }
  }
}
