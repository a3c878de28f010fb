@_exported import SatchelCore
import SatchelDevice
import SatchelHTTP
import SatchelPlatform

extension Device {
  /// Sends all unconfirmed work to the depot over a network, and applies each receipt as it comes.
  /// No network, or a link that keeps failing, is the result's `setback`, and no error.
  ///
  /// - Parameters:
  ///   - url: Such as `https://depot.example.org`.
  ///   - certificateFile: The PEM file of the only authorities to trust, in place of the system's.
  ///   - progress: Is told how far it has come.
  /// - Throws: The depot's own code, if it refuses for good.
  @discardableResult
  public func sync(
    with url: String, certificateFile: String? = nil, progress: ProgressHandler? = nil
  )
    async throws -> SyncResult
  {
    let address = try DepotAddress(
      url, authorities: certificateFile.map { .only(file: $0) } ?? .system)
    return try await engines.run(progress) { try $0.networkSync.sync(over: address.link()) }
  }
}
