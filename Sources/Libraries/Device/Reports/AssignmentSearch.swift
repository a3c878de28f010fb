import SatchelCore
import SatchelPlatform

/// Words that an assignment must all show, in its ID, its title or its details.
struct AssignmentSearch {
  private var folder = TextFolder()
  private let words: [Bytes]
  /// Those that JSON writes as they are.
  private let plainWords: [Bytes]

  init(_ typed: String) {
    words = folder.fold(typed).split(separator: UInt8(ascii: " ")).map(Bytes.init)
    plainWords = words.filter { $0.text.json.compact.count == $0.count + 2 }
  }

  var isEmpty: Bool { words.isEmpty }

  /// Nil if it does not fit. Most lines can be passed over unparsed.
  mutating func finding(in line: Bytes) throws -> Assignment? {
    guard has(plainWords, in: line.text) else { return nil }
    let job = try Assignment(json: JSONValue(parsing: line))
    let texts = [job.id, job.title ?? ""] + job.details.members.compactMap(\.value.string)
    return has(words, in: texts.joined(separator: " ")) ? job : nil
  }

  private mutating func has(_ words: [Bytes], in text: String) -> Bool {
    let folded = folder.fold(text)
    return words.allSatisfy { folded.firstIndex(of: $0) != nil }
  }
}
