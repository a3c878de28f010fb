import SatchelCore
import SatchelPlatform

/// A way of writing reports out, in memory that does not grow with their number.
package protocol TableWriter: Sendable {
  func write(_ rows: ReportRows, makeSpool: @escaping () -> Spool, to sink: ByteSink) throws
    -> [Warning]
}
