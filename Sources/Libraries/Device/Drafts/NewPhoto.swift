import SatchelCore
import SatchelPlatform

/// A photo or other file to attach. The source is only ever read.
public struct NewPhoto: Sendable {
  package var path: Path
  package var field: String?
  package var caption: String?
  /// Its bytes, if they are at hand. The path then gives only its name.
  package var content: (any SharedSource)?

  package init(_ path: Path, field: String? = nil, caption: String? = nil) {
    self.path = path
    self.field = field
    self.caption = caption
  }

  /// Makes one from the file at a path. Its type is told from its content.
  public init(file: String, field: String? = nil, caption: String? = nil) {
    self.init(Path(file), field: field, caption: caption)
  }

  /// Makes one from bytes that are at hand, as from a camera.
  public init(name: String, contents: [UInt8], field: String? = nil, caption: String? = nil) {
    self.init(Path(name), field: field, caption: caption)
    content = MemorySource(contents)
  }
}
