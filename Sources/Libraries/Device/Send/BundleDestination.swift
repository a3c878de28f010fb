import SatchelCore
import SatchelFormat

/// Where a packer's bundles go.
protocol BundleDestination {
  /// A bundle is larger only if one photo is.
  var maxBundleBytes: Int { get }
  /// Notes its size, and any file or warning, in `result`. Returns false if it was left behind.
  func send(
    _ container: ContainerWriter, number: Int, reports: [OutgoingReport], result: inout ExportResult
  ) throws -> Bool
}
