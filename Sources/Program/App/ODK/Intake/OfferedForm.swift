import SatchelCore
import SatchelDevice

/// A form as phones get it, by either route.
struct OfferedForm {
  let logic: any FormLogic
  let source: FormSource
  /// The open assignments on it, if it names their list.
  let assignments: Bytes?
  /// The names of the entity lists that it reads.
  let lists: [String]

  var form: Form { logic.form }

  /// Media by their names, with the list of assignments and the entity lists last.
  var mediaNames: [String] {
    source.media.map(\.name) + (assignments == nil ? [] : [AssignmentList.fileName])
      + lists.map { "\($0).csv" }
  }

}
