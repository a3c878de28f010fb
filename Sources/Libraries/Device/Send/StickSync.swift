import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Receives from a medium, and then exports to it.
package struct StickSync {
  let receiver: Receiver
  let exporter: Exporter

  package func sync(
    with medium: Path, options: ExportOptions = ExportOptions(), keepingFiles: Bool = false
  ) throws -> SyncResult {
    let received = try receiver.receive(from: [medium], keepingFiles: keepingFiles)
    do {
      return SyncResult(received: received, sent: try exporter.export(to: medium, options: options))
    } catch let error as SatchelError where received.receiptCount > 0 && error.code != .cancelled {
      let news =
        [tr("Applied \(received.receiptCount, "receipt").")] + received.warnings.map(\.message)
      throw error.located(in: news.joined(separator: " ") + tr(" Then the export failed"))
    }
  }
}
