import SatchelCore
import SatchelPlatform

/// An archive's name and engines: the file `archive.json` in its folder. It holds no secret, and a
/// person may edit it when a server moves.
package struct ArchiveSettings: Sendable {
  package let name: String
  /// Nil for SQLite, in the folder.
  package let database: PostgresAddress?
  /// Nil for photos in the folder.
  package let objects: S3Address?

  package init(name: String, database: String? = nil, objects: String? = nil) throws {
    self.name = try Name.checked(name, of: "An archive")
    self.database = try database.map(PostgresAddress.init)
    self.objects = try objects.map(S3Address.init)
  }

  init(inStore folder: Path, _ files: any FileSystem) throws {
    let path = Self.path(inStore: folder)
    let bytes = try files.read(path)
    self = try locatingErrors(in: "\(path)") {
      let json = try JSONValue(saved: bytes)
      try json.refuseIfNewer("It")
      try json.refuseKeys(otherThan: ["v", "name", "database", "objects"])
      return try Self(
        name: json.get("name"), database: json.optional("database"),
        objects: json.optional("objects"))
    }
  }

  func save(inStore folder: Path, _ environment: Environment) throws {
    let json = JSONValue.record([
      "v": 1, "name": name, "database": database?.description, "objects": objects?.description,
    ])
    try environment.writeWhole(json.pretty, to: Self.path(inStore: folder))
  }

  private static func path(inStore folder: Path) -> Path { folder / "archive.json" }
}
