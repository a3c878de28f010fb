import SatchelCore
import SatchelFormat
import SatchelStorage

/// One state of a depot's reports on a form, as the depot has them or as an archive does.
package protocol TableRecords {
  /// Gives the next few reports each time, and nil after the last. One that is damaged is a failure.
  typealias Pages = () throws -> [Result<RowSource, any Error>]?

  /// Nil at the depot itself, whose tables have no such column.
  var depotName: String? { get }
  var forms: LoadedForms { get }
  var photos: any PhotoStorage { get }
  /// What is left of the filter, to be asked of each row.
  var matcher: ReportMatcher? { get }

  /// Always in the same order. They are asked for by one thread at a time, while others use `forms`.
  func pages(withPlan: Bool) throws -> Pages

  /// The reports that have gone since the cursor. Empty if there is none.
  func gone() throws -> [GoneReport]

  func planColumns() throws -> [String]
  func forEachOpenAssignment(of account: String?, _ body: (Assignment) throws -> Void) throws
}
