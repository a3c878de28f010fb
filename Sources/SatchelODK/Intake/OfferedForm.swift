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

  /// The newest version of each form that is in use, unless it would strand or divert work.
  static func all(on device: DeviceEngine) throws -> [OfferedForm] {
    let catalog = try device.forms.catalog()
    let open = Dictionary(
      grouping: try device.assignments.all().filter(\.isOpen).map(\.assignment), by: \.formID)
    return catalog.startable.compactMap { form in
      guard let entry = catalog[form.hash], entry.phoneObstacles.isEmpty, let source = entry.source
      else { return nil }
      let hasList = open[form.id] != nil || source.missing.contains(AssignmentList.fileName)
      return OfferedForm(
        form: form, source: source,
        assignments: hasList ? AssignmentList.csv(of: open[form.id] ?? []) : nil)
    }
  }

  /// - Parameter name: One of `mediaNames`.
  func media(named name: String, on device: DeviceEngine) throws -> Bytes {
    try source.media(named: name).map(device.forms.file) ?? assignments ?? []
  }
}
