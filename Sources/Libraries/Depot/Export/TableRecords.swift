import SatchelCore
import SatchelStorage

/// One state of a depot's reports on a form, as the depot has them or as an archive does.
package protocol TableRecords {
  /// Nil at the depot itself, whose tables have no such column.
  var depotName: String? { get }
  var catalog: FormCatalog { get }
  var photos: any PhotoStorage { get }

  func logic(of form: PublishedForm) -> any FormLogic
  /// Goes through those that fit the filter, always in the same order. Reading one that is damaged
  /// throws `storeDamaged`, and one that does not fit after all gives nil.
  func forEachHead(withPlan: Bool, _ body: (_ read: () throws -> TableHead?) throws -> Void) throws
  func forEachOpenAssignment(of account: String?, _ body: (Assignment) throws -> Void) throws
}

/// A report's head, with what a table shows beside it.
package struct TableHead {
  package let operation: ReportOperation
  package let report: DepotReport
  /// Its own and those uploaded.
  package let photos: [(photo: Photo, isHeld: Bool)]
  /// As the plan now has it.
  package let assignment: Assignment?

  package init(
    _ operation: ReportOperation, of report: DepotReport, photos: [(photo: Photo, isHeld: Bool)],
    assignment: Assignment?
  ) {
    self.operation = operation
    self.report = report
    self.photos = photos
    self.assignment = assignment
  }
}
