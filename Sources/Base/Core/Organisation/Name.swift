/// The rule for the name of a depot, an account, a person or an assignment.
package enum Name {
  /// In Unicode scalars. An ID that an app chooses has the same bounds.
  package static let lengths = 1...200

  /// The name with its spacing tidied, and with no stray invisible marks.
  ///
  /// - Parameter subject: What needs the name, such as `An account`.
  package static func checked(_ typed: String, of subject: String) throws -> String {
    let name = typed.asNewName.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    guard lengths.contains(name.unicodeScalars.count), !name.hasControlCharacters,
      name.contains(where: { $0.isLetter || $0.isNumber })
    else {
      throw SatchelError.invalid(
        tr(
          "\(subject) needs a name of 1 to \(lengths.upperBound) ordinary characters, with a letter or digit among them."
        )
      )
    }
    return name
  }
}
