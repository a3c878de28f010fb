import SatchelCore

/// One thing that a form shows: a question, or a group or repeat of them.
///
/// It is unchecked because only `XFormReader` changes it, before anything else sees it.
final class Control: @unchecked Sendable {
  enum Kind: Equatable {
    case group, repeating, input, selectOne, selectMany, rank, acknowledge
    case range(start: Double, end: Double, step: Double)
    /// It has a media type such as `image/*`.
    case upload(String)
  }

  var kind: Kind
  /// Nil for a group that only gathers questions on the screen.
  unowned(unsafe) let field: Field?
  var label: Phrase?
  var hint: Phrase?
  /// The words of its appearance, in lower case.
  var appearances = Set<String>()
  var choices: ChoiceSource?
  /// As keys, if it offers all of a list that is in the form itself. Most questions with choices do.
  var offeredValues: JSONObject?
  var children: [Control] = []

  init(_ kind: Kind, field: Field?) {
    self.kind = kind
    self.field = field
  }

  var holdsQuestions: Bool { kind == .group || kind == .repeating }
  var descendants: [Control] { children.flatMap { [$0] + $0.descendants } }
}

/// Where a question's choices come from.
enum ChoiceSource: Sendable {
  struct Item: Sendable {
    let value: String
    let label: Phrase
  }

  /// The nodes of a list, or the entries of a repeat.
  struct Itemset: Sendable {
    let nodes: XPath
    let value: XPath
    let label: Label
    /// Its list's ID, and the names of an item and of its value, if it offers all of that list.
    let wholeList: (id: String, item: String, value: String)?
    /// Its nodes without their last filters, and those filters, if they can be tried on one item by itself.
    let filtered: (path: XPath.Path, filters: [XPath])?

    init(nodes: XPath, value: XPath, label: Label) {
      self.nodes = nodes
      self.value = value
      self.label = label
      let list = nodes.call?.function == .randomize ? nodes.operands[0] : nodes
      if var path = list.path, let filters = path.steps.last?.predicates, value.childName != nil,
        !filters.contains(where: \.mayCountItems)
      {
        path.steps[path.steps.count - 1].predicates = []
        filtered = (path, filters)
      } else {
        filtered = nil
      }
      guard let path = list.path, case .instance(let id) = path.start, path.steps.count == 2,
        path.steps.allSatisfy(\.predicates.isEmpty), case .child(let item) = path.steps[1].axis,
        let column = value.childName
      else {
        wholeList = nil
        return
      }
      wholeList = (id, item, column)
    }

    enum Label: Sendable {
      case text(XPath)
      /// It gives the ID of a translation.
      case translation(XPath)
      /// The column `label`, or that of the language, as in `itemsets.csv`.
      case columnForLanguage
    }
  }

  case items([Item])
  case itemset(Itemset)
  /// The arguments of `search()`. An item that is not a number names the columns to use.
  case search([XPath], [Item])
}

/// Words for a person, which can have translations and can quote answers.
enum Phrase: Sendable {
  enum Piece: Sendable {
    case text(String)
    case output(XPath)
  }

  case pieces([Piece])
  /// The expression gives the ID of a translation.
  case translation(XPath)
  /// A row of a list, with the name of its picture if it has one.
  case pictured(String, picture: String)

  init(_ text: String) { self = .pieces([.text(text)]) }
}

/// A form's words in each of its languages.
struct Translations: Sendable {
  /// By their form, and then by ID. The form is "" for the words themselves, `guidance`, `image` and so on.
  typealias Table = [String: [String: [Phrase.Piece]]]

  /// The form's default comes first.
  var languages: [String] = []
  var tables: [String: Table] = [:]

  func pieces(of id: String?, form: String = "", in language: String) -> [Phrase.Piece]? {
    tables[language]?[form]?[id ?? ""]
  }
}
