/// A report's entry for one attached file, which is named by its SHA-256.
public struct Photo: Hashable, Sendable {
  /// The file that was attached, where the report holds a reduced copy of it.
  package struct Original: Hashable, Sendable {
    package let sha256: Digest

    package let size: Int

    package init(sha256: Digest, size: Int) {
      self.sha256 = sha256
      self.size = size
    }
  }

  package let sha256: Digest
  /// Its size in bytes.
  public package(set) var size: Int
  /// Its type, such as `image/jpeg`, told from its content.
  public let mediaType: String
  /// The file's name when it was attached. It is a person's text: never make a path of it.
  public package(set) var name: String
  /// The form's slot or field that it is for.
  public package(set) var field: String?
  /// Its author's words about it.
  public package(set) var caption: String?
  package let original: Original?
  /// Whether a phone was to shrink it, and kept no original.
  package var isReducedByPhone = false

  package init(
    sha256: Digest, size: Int, mediaType: String, name: String, field: String? = nil,
    caption: String? = nil, original: Original? = nil
  ) {
    self.sha256 = sha256
    self.size = size
    self.mediaType = mediaType
    self.name = name
    self.field = field
    self.caption = caption
    self.original = original
  }

  /// The SHA-256 of its bytes, as 64 hex digits. Two entries may be of the same file.
  public var checksum: String { sha256.description }
  /// Whether it is a reduced copy of the file that was attached.
  public var isReduced: Bool { original != nil || isReducedByPhone }

  /// ODK knows a file only by its name, so two files must not share one.
  package struct Identity: Hashable, Sendable {
    let name: String
    let sha256: Digest
  }

  package var identity: Identity { Identity(name: name, sha256: sha256) }

  /// Its name with some of its hash, for where another file has that name.
  package var distinctName: String { "\(stem)-\(sha256.short)\(name.dropFirst(stem.count))" }

  /// The name without its extension, which may not be true.
  package var stem: String { String(name[..<(name.lastIndex(of: ".") ?? name.endIndex)]) }
}

extension [Photo] {
  /// Each keeps its name, unless an earlier one has that.
  package var withDistinctNames: [Photo] {
    var hashes: [String: Digest] = [:]
    return map { photo in
      var photo = photo
      if !hashes[photo.name].isNil(or: photo.sha256) { photo.name = photo.distinctName }
      hashes[photo.name] = photo.sha256
      return photo
    }
  }

  /// A report's photos: those of an operation, and then the uploads that it does not name itself.
  package func adding(uploads: [Photo]) -> [Photo] {
    self + uploads.filter { upload in !contains { $0.sha256 == upload.sha256 } }
  }
}

extension Photo: JSONConvertible {
  package init(json: JSONValue) throws {
    let original: JSONValue? = try json.optional("original")
    try self.init(
      sha256: json.get("sha256"), size: json.get("size"), mediaType: json.get("mediaType"),
      name: json.get("name"), field: json.optional("field"), caption: json.optional("caption"),
      original: original.map { Original(sha256: try $0.get("sha256"), size: try $0.get("size")) })
    isReducedByPhone = json["reducedByPhone"] == true
  }

  package var json: JSONValue {
    .sparse([
      "sha256": sha256, "size": size, "mediaType": mediaType, "name": name, "field": field,
      "caption": caption, "reducedByPhone": isReducedByPhone ? true : nil,
      "original": original.map { JSONValue.record(["sha256": $0.sha256, "size": $0.size]) },
    ])
  }
}

extension [Photo] {
  package var totalBytes: Int { reduce(0) { $0 + $1.size } }
}
