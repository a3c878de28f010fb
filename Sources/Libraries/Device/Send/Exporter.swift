import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Writes bundles to a stick.
package struct Exporter {
  let store: DeviceStore
  let writer: BundleWriter
  let tools: MediaTools

  /// Writes all unanswered work to a medium, or as much as fits. When it returns, all is flushed.
  package func export(to medium: Path, options: ExportOptions = ExportOptions()) throws
    -> ExportResult
  {
    guard ExportOptions.parityPercents.contains(options.parityPercent) else {
      throw SatchelError.invalid(tr("Parity must be from 0 to 100 per cent."))
    }
    return try store.transferringUsingReserve {
      try ExportRun(to: medium, options: options, store, writer, tools).run()
    }
  }
}
