import SatchelCore
import SatchelPlatform
import SatchelStorage
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct TransactionTests {
  private let scratch: Scratch
  private let kind = Store.Kind(
    name: "test", migrations: [Migration("notes", "CREATE TABLE notes (text)")])

  init() throws {
    scratch = try Scratch()
    try Store.create(in: scratch.path, as: kind, Environment(), fill: { _ in })
  }

  private func open() throws -> Database {
    try Store(opening: scratch.path, as: kind, Environment()).database
  }

  private func notes(in transactions: any Transactions) throws -> [String] {
    try transactions.read { try $0.all("SELECT text FROM notes") { try $0.get("text") } }
  }

  @Test func aWriteThatFailsChangesNothing() throws {
    let database = try open()
    let error = failure {
      try database.write { sql in
        try sql.run("INSERT INTO notes (text) VALUES ('lost')")
        throw SatchelError.cancelled
      }
    }
    #expect(error == .cancelled)
    #expect(try notes(in: database) == [])
  }

  @Test func aDryRunSeesItsOwnWritesAndKeepsNone() throws {
    let database = try open()
    let seen = try database.dryRun { dry in
      _ = try dry.write { try $0.run("INSERT INTO notes (text) VALUES ('tried')") }
      return try notes(in: dry)
    }
    #expect(seen == ["tried"])
    #expect(try notes(in: database) == [])
  }
}
