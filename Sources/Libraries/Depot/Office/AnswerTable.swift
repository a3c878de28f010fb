import SatchelCore
import SatchelPlatform

/// The parts of a form's table of answers.
package enum AnswerTable {
  package struct Row: Sendable {
    package let id: ReportID
    package let formID: String
    package let person: String
    /// What its form calls it, or else its assignment's title or ID.
    package let assignment: String?
    package let received: Timestamp
    /// Both are nil if no version of it is accepted.
    package let revision: Int?
    package let review: ReviewState?
    package let flagCount: Int
    package let missingPhotoCount: Int
    package let photoCount: Int
    /// The first that a browser can show.
    package let picture: Digest?
    let cells: CellLines

    /// In the form's words.
    package func answer(to field: String) -> String {
      cells.cell(of: field)?.texts.joined(separator: ", ") ?? ""
    }

    /// The same, in the language of the column.
    package func answer(in column: Column) -> String {
      guard column.isTranslated, let cell = cells.cell(of: column.field) else {
        return answer(to: column.field)
      }
      return zip(cell.items, cell.texts).map { column.label(ofChoice: $0.given.plainText) ?? $1 }
        .joined(separator: ", ")
    }
  }

  package struct Tally: Sendable {
    package let formID: String
    /// Nil for reports with no revision.
    package let review: ReviewState?
    package let count: Int
  }

  package struct Order: Sendable {
    package enum Key: Equatable, Sendable {
      case received, person, assignment, review
      case answer(String)
    }

    package static let newestFirst = Self(.received, isDescending: true)

    package let key: Key
    package let isDescending: Bool

    package init(_ key: Key, isDescending: Bool) {
      self.key = key
      self.isDescending = isDescending
    }
  }

}
