/// The XForm of a published form, with its media. The files themselves are kept by their hashes.
package struct FormSource: Hashable, Sendable, JSONConvertible {
  package struct File: Hashable, Sendable, JSONConvertible {
    /// Files are stored and carried in parts of this size, so that no line or row is large.
    package static let partBytes = 512 << 10

    package let name: String
    package let sha256: Digest
    package let size: Int

    package init(name: String, sha256: Digest, size: Int) {
      self.name = name
      self.sha256 = sha256
      self.size = size
    }

    package init(json: JSONValue) throws {
      try self.init(name: json.get("name"), sha256: json.get("sha256"), size: json.get("size"))
    }

    package var json: JSONValue { .record(["name": name, "sha256": sha256, "size": size]) }
  }

  /// As ODK has it: any text, or none.
  package let version: String
  package let xform: File
  package let media: [File]
  /// The names of the files that it was published without.
  package let missing: [String]
  /// The hash of the workbook that it was converted from.
  package let workbook: Digest?
  /// Why it was not for phones when it was published. It is part of the form's text, and decides nothing.
  package var phoneObstacles: [String] = []

  package init(version: String, xform: File, media: [File], missing: [String], workbook: Digest?) {
    self.version = version
    self.xform = xform
    self.media = media
    self.missing = missing
    self.workbook = workbook
  }

  package init(json: JSONValue) throws {
    try self.init(
      version: json.get("version"), xform: json.get("file"), media: json.get("media"),
      missing: json.get("missing"), workbook: json.optional("workbook"))
    phoneObstacles = try json.optional("notForPhones") ?? []
  }

  package var json: JSONValue {
    .record([
      "version": version, "file": xform, "media": media, "missing": missing, "workbook": workbook,
      "notForPhones": phoneObstacles,
    ])
  }

  package var files: [File] { [xform] + media }

  package func media(named name: String) -> File? { media.first { $0.name == name } }
}
