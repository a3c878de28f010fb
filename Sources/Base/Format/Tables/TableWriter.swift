import SatchelCore
import SatchelPlatform

/// A way of writing reports out, in memory that does not grow with their number.
package protocol TableWriter: Sendable {
  var needs: TableNeeds { get }

  /// If it fails, all that it has written is thrown away, and it may be called again.
  func write(_ rows: any ReportRows, to output: TableOutput) throws -> [Warning]
}

/// What a writer reads of each row. The rest is not worked out.
package struct TableNeeds: Sendable {
  package var columns = true
  package var flags = true
  /// Whether it reads the entries of repeats even when they are not to be split off.
  package var entries = true
  /// Whether it has labels even when nobody has named a language.
  package var labels = false
  /// Whether its layout has the choices even when its rows have no labels.
  package var choices = false

  package init(
    columns: Bool = true, flags: Bool = true, labels: Bool = false, choices: Bool = false
  ) {
    self.choices = choices
    self.columns = columns
    self.flags = flags
    self.labels = labels
  }
}

/// Where a table goes.
package struct TableOutput {
  package let sink: ByteSink
  package let makeSpool: () -> Spool
  /// Writes a repeat's own table beside the main one.
  package let addRepeat: (_ name: String, _ fileExtension: String, any ByteSource) throws -> Void

  package init(
    sink: @escaping ByteSink, makeSpool: @escaping () -> Spool,
    addRepeat: @escaping (String, String, any ByteSource) throws -> Void
  ) {
    self.sink = sink
    self.makeSpool = makeSpool
    self.addRepeat = addRepeat
  }

  package func write(_ bytes: Bytes) throws { try bytes.withUnsafeBytes(sink) }
}
