/// The renames that hold for one version of a form: it has their old names, and lacks their new ones.
package struct QuestionMoves: Sendable {
  /// Those in a repeat come after that of the repeat itself.
  package private(set) var all: [QuestionRename] = []

  package init() {}

  package init(_ renames: [QuestionRename], on form: Form) {
    for rename in renames.sorted(on: \.repeats.count) {
      let (repeats, ownRepeats) = (rename.repeats, own(rename.repeats))
      func isFree(_ keys: [String]) -> Bool { !form.has(own(repeats + [keys])) }
      guard form.has(ownRepeats + [rename.from]) else { continue }

      // It may have been renamed again since.
      var names = [rename.to]
      while let next = renames.first(where: { $0.repeats == repeats && $0.from == names.last }),
        !names.contains(next.to)
      {
        names.append(next.to)
      }
      guard names.allSatisfy(isFree) else { continue }
      all.append(QuestionRename(in: repeats, from: rename.from, to: names[names.count - 1]))
    }
  }

  /// The keys that a question of this version goes by.
  package func newKeys(for keys: [String], in repeats: [[String]]) -> [String] {
    all.first { $0.from == keys && $0.repeats == repeats }?.to ?? keys
  }

  /// What this version calls a question, and the repeats that it is in.
  package func own(_ steps: [[String]]) -> [[String]] {
    steps.enumerated().map { depth, keys in
      all.first { $0.to == keys && $0.repeats[...] == steps[..<depth] }?.from ?? keys
    }
  }

  package func apply(to answers: JSONValue) -> JSONValue {
    all.reduce(answers) { Self.move($1, in: $0, within: $1.repeats[...]) }
  }

  private static func move(
    _ rename: QuestionRename, in answers: JSONValue, within repeats: ArraySlice<[String]>
  ) -> JSONValue {
    guard let outer = repeats.first else {
      guard let answer = answers.value(at: rename.from), answers.value(at: rename.to) == nil else {
        return answers
      }
      return answers.putting(nil, at: rename.from[...]).putting(answer, at: rename.to[...])
    }
    guard let entries = answers.value(at: outer)?.array else { return answers }
    let moved = entries.map { move(rename, in: $0, within: repeats.dropFirst()) }
    return answers.putting(.array(moved), at: outer[...])
  }
}

extension Form {
  fileprivate func has(_ steps: [[String]]) -> Bool {
    let keys = steps.joined()
    let field = keys.reduce(Optional(root)) { ($0?.entry ?? $0)?.child($1) }
    return field != nil || photos.slots.contains { $0.name == keys.joined(separator: ".") }
  }
}
