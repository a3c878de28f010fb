internal import CPQ
import SatchelCore
import SatchelPlatform

/// A `postgresql://` URL with no secret in it. libpq finds passwords in its usual variables and files.
package struct PostgresAddress: Sendable, CustomStringConvertible {
  package let description: String
  /// Whether it can only lead to this machine, where no network lies between.
  let isLocal: Bool

  /// No error repeats the text, which may hold a password.
  package init(_ url: String) throws {
    guard ["postgresql://", "postgres://"].contains(where: url.hasPrefix),
      let options = PQconninfoParse(url, nil)
    else {
      throw SatchelError.invalid(
        "The database's address is not a PostgreSQL URL.",
        hint: "Write it as postgresql://USER@HOST:PORT/DATABASE, with no password.")
    }
    defer { PQconninfoFree(options) }
    let given = (0...).lazy.map { options[$0] }.prefix { $0.keyword != nil }.filter {
      $0.val != nil
    }
    // libpq marks the options that must not be shown. With a slash in it, a password is misread as
    // a port and a database.
    let hasSecret = given.contains { String(cString: $0.dispchar) == "*" }
    let isMisread = given.contains {
      String(cString: $0.keyword) == "dbname" && String(cString: $0.val).contains("@")
    }
    guard !hasSecret, !isMisread else {
      throw SatchelError.invalid(
        "The database's address has a password in it, which Satchel does not store. Nothing was changed.",
        hint: "Leave it out, and put it in ~/.pgpass or $PGPASSWORD.")
    }
    func setting(_ keyword: String) -> String? {
      given.first { String(cString: $0.keyword) == keyword }.map { String(cString: $0.val) }
        ?? Variables.text("PG" + keyword.uppercased())
    }
    let hosts = (setting("hostaddr") ?? setting("host") ?? "").split(separator: ",")
    // A service's file can name any host.
    isLocal =
      setting("service") == nil
      && hosts.allSatisfy {
        $0.hasPrefix("/") || $0.hasPrefix("@") || Loopback.includes(String($0))
      }
    description = url
  }
}
