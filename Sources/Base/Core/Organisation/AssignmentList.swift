/// Assignments as the list that a form can name. Each device makes it from its own.
package enum AssignmentList {
  package static let fileName = "assignments.csv"
  /// The question whose answer ties a report to an assignment.
  package static let question = "assignment"

  /// It has the columns `name`, `label` and `due`, and then the assignments' details.
  package static func csv(of assignments: [Assignment]) -> Bytes {
    var headings = ["name", "label", "due"]
    // A form can name a column only by one word.
    func word(_ heading: String) -> String { heading.replacing(" ", with: "_") }
    var seen = Set(headings)
    headings += assignments.flatMap(\.details.keys).filter { seen.insert(word($0.folded)).inserted }
    let rows = assignments.map { job in
      [job.id, job.title ?? job.id, job.due?.description ?? ""]
        + headings.dropFirst(3).map { job.details[$0]?.string ?? "" }
    }
    return ([headings.map(word)] + rows).flatMap(ListText.line)
  }
}
