/// A kind of table that reports can be written as. `SatchelTables` adds `.csv`, `.xlsx` and others.
public struct TableFormat: Sendable {
  package let writer: any TableWriter

  package init(_ writer: any TableWriter) { self.writer = writer }
}
