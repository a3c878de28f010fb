import SatchelCore

/// The process's environment variables. One that is empty counts as unset.
package enum Variables {
  package static func text(_ name: String) -> String? { bytes(name)?.text }

  /// One that names a file or a folder, which need not be UTF-8.
  package static func path(_ name: String) -> Path? { bytes(name).map(Path.init(bytes:)) }

  private static func bytes(_ name: String) -> Bytes? {
    System.variable(name).flatMap { $0.isEmpty ? nil : $0 }
  }
}
