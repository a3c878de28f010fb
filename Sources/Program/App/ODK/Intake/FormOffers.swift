import SatchelCore
import SatchelDevice

/// Finds the forms that a device offers to its phones, and their files.
struct FormOffers {
  let forms: DeviceForms
  let assignments: DeviceAssignments

  /// The newest version of each form that is in use, unless it would strand or divert work.
  func all() throws -> [OfferedForm] {
    let catalog = try forms.catalog()
    let open = Dictionary(
      grouping: try assignments.all().filter(\.isOpen).map(\.assignment), by: \.formID)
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
  func media(named name: String, of offer: OfferedForm) throws -> Bytes {
    try offer.source.media(named: name).map(forms.file) ?? offer.assignments ?? []
  }
}
