/// A kind of table that reports can be written as. `SatchelTables` adds `.csv`, `.xlsx` and others.
public struct TableFormat: Sendable {
  /// A `TableWriter`, which lies in a later layer.
  package let writer: any Sendable

  package init(_ writer: any Sendable) { self.writer = writer }
}
