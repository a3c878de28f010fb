import SatchelCore

/// How far a table has gone in each history, as one word for a script to hand back. It needs nothing
/// stored, so an analyst who may only read can use it.
struct ArchiveCursor: CustomStringConvertible {
  private let archive: PartyID
  private var steps: [Int: Int] = [:]

  init(of archive: PartyID, at histories: [History]) {
    self.archive = archive
    for history in histories where history.step > 0 { steps[history.number] = history.step }
  }

  /// Nil unless it is one of this archive's.
  init?(_ typed: String, of archive: PartyID) {
    self.archive = archive
    let parts = typed.trimmed.split(separator: "-")
    guard parts.first == archive.short[...] else { return nil }
    for part in parts.dropFirst() {
      let numbers = part.split(separator: ".").compactMap { Int(digits: $0.utf8) }
      guard numbers.count == 2 else { return nil }
      steps[numbers[0]] = numbers[1]
    }
  }

  /// The step after which its reports are news. All are, of a history that the cursor does not know.
  func step(in history: History) -> Int { steps[history.number] ?? -1 }

  var description: String {
    ([archive.short] + steps.sorted { $0.key < $1.key }.map { "\($0).\($1)" }).joined(
      separator: "-")
  }
}
