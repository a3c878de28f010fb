import SatchelCore
import SatchelDepot

/// The people behind the accounts, so that pages can name them.
struct People {
  /// By the person's name.
  let accounts: [Account]
  private let names: [String: String]

  init(at depot: DepotEngine) throws {
    accounts = try depot.accounts.all().sorted { $0.person.folded < $1.person.folded }
    let namesakes = Dictionary(grouping: accounts, by: \.person.folded)
    names = Dictionary(
      accounts.map {
        ($0.name, namesakes[$0.person.folded]?.count == 1 ? $0.person : "\($0.person) (\($0.name))")
      }
    ) { first, _ in first }
  }

  subscript(account: String) -> String { names[account] ?? account }

  /// For a menu.
  func options(includingRevoked: Bool = true) -> [(value: String, title: String)] {
    accounts.filter { includingRevoked || !$0.isRevoked }.map { ($0.name, self[$0.name]) }
  }

  /// The first few of them, for a sentence.
  func list(_ accounts: [String]) -> String {
    let mostNamed = 12
    let rest =
      accounts.count > mostNamed ? tr(" and \((accounts.count - mostNamed).grouped) more") : ""
    return accounts.prefix(mostNamed).map { self[$0] }.joined(separator: ", ") + rest
  }
}
