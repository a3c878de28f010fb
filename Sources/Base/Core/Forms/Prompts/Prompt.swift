/// One relevant question, group or repeat, as it is to be put before a person now.
package struct Prompt {
  package enum Kind: Equatable {
    case group, entry, note, text, integer, decimal, date, time, dateTime, point, line
    case selectOne, selectMany, rank, acknowledge
    /// With a count, the form decides how many entries there are.
    case repeating(isCounted: Bool)
    case range(start: Double, end: Double, step: Double)
    /// It has a media type such as `image/*`.
    case file(String)
  }

  /// Words, with the form's files that go with them.
  package struct Label {
    package var words: Markup?
    package var image: String?
    package var audio: String?
    package var video: String?

    package init(
      words: Markup? = nil, image: String? = nil, audio: String? = nil, video: String? = nil
    ) {
      self.words = words
      self.image = image
      self.audio = audio
      self.video = video
    }
  }

  package struct Option {
    package let value: String
    package let label: Label

    package init(value: String, label: Label) {
      self.value = value
      self.label = label
    }
  }

  package let kind: Kind
  /// Its keys and list positions in the answers.
  package let place: [String]
  package var label = Label()
  package var hint: Markup?
  package var guidance: Markup?
  /// The words of its appearance, in lower case.
  package var appearances = Set<String>()
  package var isRequired = false
  package var isReadOnly = false
  package var answer: JSONValue?
  /// Its answer as ODK writes it.
  package var answerText = ""
  /// The choices to show. Of a long list they are those that are chosen, and the first that fit.
  package var options: [Option] = []
  /// Nil unless its list is one to search. Then it is how many choices fit.
  package var matchCount: Int?
  package var children: [Prompt] = []

  package init(kind: Kind, place: [String]) {
    self.kind = kind
    self.place = place
  }

  package var name: String { place.joined(separator: ".") }
}
