import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Who may use a store's screens from the local network (S1). It is read anew for each request, so a
/// revocation holds at once, and it needs no key, so a locked device can tell its browsers too.
package struct Staff: Sendable {
  /// It is shown once.
  package struct Link {
    package let colleague: Colleague
    package let token: String
    package let expires: Timestamp
    /// Nil until the screens have been served on the network.
    package let url: String?
  }

  private struct Book {
    var address: String?
    var colleagues: [Colleague] = []
  }

  /// A field app has one person, who may do everything.
  // Not translated: it is stored.
  package static let teamLeader = "team leader"
  private static let linkMilliseconds = 24 * 3_600_000
  /// For each person. A further one takes the place of the oldest.
  private static let mostTickets = 20

  private let folder: LANFolder
  private let environment: Environment

  package init(ofStoreIn store: Path, _ environment: Environment) {
    folder = LANFolder(inStore: store, environment)
    self.environment = environment
  }

  package func all() throws -> [Colleague] { try read().colleagues }

  /// Makes a new link, for a new colleague or a known one.
  ///
  /// - Parameter role: Nil to keep the one that they have.
  package func add(_ typed: String, as role: Colleague.Role?) throws -> Link {
    let name = try Name.checked(typed, of: tr("A colleague"))
    return try change { book in
      if !book.colleagues.contains(where: { $0.name.matchKey == name.matchKey }) {
        guard let role else {
          throw SatchelError.invalid(
            tr("\(name) is new, and needs a role."), hint: tr("Give viewer, reviewer or manager."))
        }
        try Limit.colleagues.check(book.colleagues.count + 1)
        book.colleagues.append(Colleague(name: name, role: role))
      }
      let index = try Self.index(of: name, in: book)
      let (token, now) = (newSecret(), environment.now())
      var colleague = book.colleagues[index]
      colleague.role = role ?? colleague.role
      colleague.isRevoked = false
      colleague.links = (colleague.links + [Colleague.Ticket(for: token, made: now)]).suffix(
        Self.mostTickets)
      book.colleagues[index] = colleague
      return Link(
        colleague: colleague, token: token,
        expires: Timestamp(milliseconds: now.millisecondsSince1970 + Self.linkMilliseconds),
        url: book.address.map { "\($0)join/\(token)" })
    }
  }

  /// Ends all their links and browsers.
  package func revoke(_ typed: String) throws -> Colleague {
    try change { book in
      let index = try Self.index(of: typed, in: book)
      book.colleagues[index].isRevoked = true
      book.colleagues[index].links = []
      book.colleagues[index].browsers = []
      return book.colleagues[index]
    }
  }

  /// Uses a link up. Returns the browser's cookie, or nil if the link is unknown, used or too old.
  package func join(by token: String) throws -> String? {
    let (hash, now) = (Digest(of: Bytes(token)), environment.now())
    func holder(in book: Book) -> Int? {
      book.colleagues.firstIndex { colleague in
        // A clock that is set back must not keep a link alive.
        colleague.links.contains {
          $0.hash == hash
            && abs(now.millisecondsSince1970 - $0.made.millisecondsSince1970)
              < Self.linkMilliseconds
        }
      }
    }
    // A stranger's guess causes no write.
    guard try holder(in: read()) != nil else { return nil }
    return try change { book in
      guard let index = holder(in: book) else { return nil }
      let cookie = newSecret()
      let browsers = book.colleagues[index].browsers + [Colleague.Ticket(for: cookie, made: now)]
      book.colleagues[index].browsers = browsers.suffix(Self.mostTickets)
      book.colleagues[index].links.removeAll { $0.hash == hash }
      return cookie
    }
  }

  package func colleague(withCookie cookie: String) throws -> Colleague? {
    let hash = Digest(of: Bytes(cookie))
    return try all().first { $0.browsers.contains { $0.hash == hash } }
  }

  /// So that a link can be made whole on the command line.
  package func noteServing(at address: String) throws {
    if try read().address != address { try change { $0.address = address } }
  }

  private func newSecret() -> String { Hex.encode(environment.random(16)) }

  private static func index(of typed: String, in book: Book) throws -> Int {
    guard let index = book.colleagues.firstIndex(where: { $0.name.matchKey == typed.matchKey })
    else {
      let names = book.colleagues.map(\.name)
      throw SatchelError(
        .notFound,
        tr("There is no colleague \(typed.abridged(to: 100)).\(typed.suggestion(among: names))"),
        hint: tr("Look in the list of colleagues."))
    }
    return index
  }

  private func read() throws -> Book {
    guard environment.files.exists(folder.staff) else { return Book() }
    let text = try environment.files.read(folder.staff)
    do {
      let json = try JSONValue(parsing: text)
      return try Book(address: json.optional("address"), colleagues: json.get("colleagues"))
    } catch {
      throw SatchelError(
        .storeDamaged, tr("\(folder.staff) cannot be read."),
        hint: tr("Delete it, and give each colleague a new link."))
    }
  }

  private func change<Value>(_ body: (inout Book) throws -> Value) throws -> Value {
    try folder.holdingLock {
      var book = try read()
      let value = try body(&book)
      let json = JSONValue.record(["v": 1, "address": book.address, "colleagues": book.colleagues])
      try environment.writeWhole(json.line, to: folder.staff, replacing: true, isPrivate: true)
      return value
    }
  }
}
