import SatchelCore

/// A photo from an app with no keys.
package struct PhotoUpload {
  package let content: any ByteSource
  package let name: String
  package var field: String?
  package var caption: String?
  /// By default, the device that last sent the report.
  package var deviceID: String?

  package init(_ content: any ByteSource, name: String) {
    self.content = content
    self.name = name
  }
}
