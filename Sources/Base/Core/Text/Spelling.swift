extension StringProtocol {
  /// Without white space at either end.
  package var trimmed: String {
    guard let first = firstIndex(where: { !$0.isWhitespace }),
      let last = lastIndex(where: { !$0.isWhitespace })
    else { return "" }
    return String(self[first...last])
  }
}

extension String {
  /// The same. Most text has none, and asking Unicode is slow.
  package var trimmed: String {
    utf8.first?.isVisibleASCII == true && utf8.last?.isVisibleASCII == true
      ? self : self[...].trimmed
  }

  /// One key for spellings that differ in letter case or spacing. Swift's `==` and hashing
  /// already treat composed and decomposed accents alike.
  package var folded: String {
    guard utf8.allSatisfy(\.isVisibleASCII) else {
      return split(whereSeparator: \.isWhitespace).joined(separator: " ").lowercased()
    }
    return utf8.contains { $0.lowercasedASCII != $0 } ? utf8.map(\.lowercasedASCII).text : self
  }

  /// Equality by code points, which JSON asks for.
  @inline(__always)
  package func isIdentical(with other: String) -> Bool {
    // Nearly all that differ are told apart by their lengths, with no call.
    utf8.count == other.utf8.count && self == other && hasSameBytes(as: other)
  }

  private func hasSameBytes(as other: String) -> Bool {
    var left = self
    var right = other
    return left.withUTF8 { left in
      right.withUTF8 { left.elementsEqual($0) }
    }
  }

  package var hasControlCharacters: Bool {
    unicodeScalars.contains { $0.properties.generalCategory == .control }
  }

  /// With another sentence after it, if there is one.
  package func followed(by sentence: String?) -> String { sentence.map { "\(self) \($0)" } ?? self }

  /// Cut to `length` characters, with an ellipsis if anything is left out.
  package func abridged(to length: Int) -> String {
    utf8.count <= length || dropFirst(length).isEmpty ? self : prefix(length - 1) + "…"
  }

  /// " Did you mean `x`?" for the candidate nearest to this word, or nothing if none is near.
  package func suggestion(among candidates: [String]) -> String {
    nearest(among: candidates).map { tr(" Did you mean `\($0)`?") } ?? ""
  }

  func nearest(among candidates: [String]) -> String? {
    guard count <= 100 else { return nil }
    let nearest = candidates.map { ($0, editDistance(to: $0)) }.min { $0.1 < $1.1 }
    let near = nearest.flatMap { $0.1 <= Swift.max(1, count / 3) ? $0.0 : nil }
    let begun = count >= 3 ? candidates.first { $0.hasPrefix(self) } : nil
    return near ?? begun
  }

  /// Whether one wrong key would make this of the other. Names that are numbered or lettered, such as
  /// `team1` or `team-b`, are meant to be so alike, and so are very short ones.
  package func isSlip(for other: String) -> Bool {
    func stem(_ name: String) -> [Substring] {
      name.lowercased().split { !$0.isLetter }.filter { $0.count > 1 }
    }
    return Swift.max(count, other.count) >= 4 && abs(count - other.count) <= 1
      && editDistance(to: other) == 1
      && (stem(self) != stem(other)
        || filter { $0.isLetter || $0.isNumber } == other.filter { $0.isLetter || $0.isNumber })
  }

  /// Insertions, deletions, changes and swaps of neighbours each count one.
  private func editDistance(to other: String) -> Int {
    let left = Array(lowercased())
    let right = Array(other.lowercased())
    var rows = [Array(0...right.count)]
    for i in left.indices {
      var row = [i + 1]
      for j in right.indices {
        var cost = Swift.min(
          rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (left[i] == right[j] ? 0 : 1))
        if i > 0, j > 0, left[i] == right[j - 1], left[i - 1] == right[j] {
          cost = Swift.min(cost, rows[i - 1][j - 1] + 1)
        }
        row.append(cost)
      }
      rows.append(row)
    }
    return rows[left.count][right.count]
  }
}

extension String {
  /// With a capital as its first letter.
  package var capitalised: String { prefix(1).uppercased() + dropFirst() }
}
