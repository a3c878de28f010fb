import SatchelCore
import SatchelDevice

/// A form as phones get it, by either route.
struct OfferedForm {
  let form: Form
  let source: FormSource
  /// The open assignments on it, if it has any or names their list.
  let assignments: Bytes?

  /// Media by their names, with the list of assignments last.
  var mediaNames: [String] {
    source.media.map(\.name) + (assignments == nil ? [] : [AssignmentList.fileName])
  }

}
