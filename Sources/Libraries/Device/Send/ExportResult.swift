import SatchelCore
import SatchelPlatform

/// What an export wrote.
public struct ExportResult: Sendable {
  package var files: [Path] = []
  /// How many were written, whole or in part.
  package var reports = 0
  package var operations = 0
  package var photos = 0
  package var bytes = 0
  /// Reports that the medium already had, whole (X2).
  package var alreadyThere = 0
  /// How many reports were left behind, whole or in part.
  public package(set) var remainingReportCount = 0
  /// What did not fit, or could not be read.
  public package(set) var warnings: [Warning] = []

  /// The path of each bundle that was written.
  public var bundlePaths: [String] { files.map(\.description) }

}
