import SatchelCore
import SatchelStorage

/// The reports of one form, for a writer. Going through them again gives the same rows.
package protocol ReportRows {
  var shape: TableShape { get }
  /// What has gone since the cursor, if there is one.
  var gone: [GoneReport] { get }
  /// By the name of a row's depot.
  var storages: [String?: any PhotoStorage] { get }

  /// Gathers a few rows at a time on all cores, and hands each gathering to `consume`, in order and
  /// on the calling thread.
  func gather<Part: Sendable>(
    into empty: Part, _ add: @Sendable (inout Part, ReportRow) throws -> Void,
    consume: (Part) throws -> Void
  ) throws

  /// The assignments with no report, if the plan is wanted.
  func forEachUnvisited(_ body: (Assignment, _ depot: String?) throws -> Void) throws
}

/// All that is known of a table before its first row.
package struct TableShape: Sendable {
  /// The form's newest version.
  package let form: Form
  package var layout: TableLayout
  package let options: TableOptions
  /// The plan's further columns, if it is wanted.
  package var planColumns: [String] = []
  /// Whether the photos' files are written, so that links to them lead somewhere.
  package var hasPhotoFiles = false
  /// Whether it is an archive's table, whose first column is the depot.
  package var hasDepots = false

  package init(of form: Form, layout: TableLayout, options: TableOptions) {
    self.form = form
    self.layout = layout
    self.options = options
  }
}

extension Warning {
  package static func damaged(_ photo: Photo, of report: ReportID) -> Self {
    let message = tr(
      "The photo \(photo.sha256) of the report \(report) is damaged at the depot, and counts as missing. "
    )
    return Warning(.storeDamaged, message, remedy: .checkDepotForPhotos)
  }
}
