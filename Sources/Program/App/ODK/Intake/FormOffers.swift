import SatchelCore
import SatchelDevice

/// Finds the forms that a device offers to its phones, and their files.
struct FormOffers {
  let forms: DeviceForms
  let assignments: DeviceAssignments
  let entities: DeviceEntities

  /// The newest version of each form that is in use, unless it would strand or divert work.
  func all() throws -> [OfferedForm] {
    let catalog = try forms.catalog()
    let open = Dictionary(
      grouping: try assignments.all().filter(\.isOpen).map(\.assignment), by: \.formID)
    return try catalog.startable.compactMap { form in
      guard let entry = catalog[form.hash], let source = entry.source,
        case let logic = try forms.logic(of: entry), logic.phoneObstacles.isEmpty
      else { return nil }
      // Collect imports every list in a form's folder, so it gets none that it does not name.
      let list =
        source.missing.contains(AssignmentList.fileName)
        ? AssignmentList.csv(of: open[form.id] ?? []) : nil
      return OfferedForm(
        logic: logic, source: source,
        assignments: try list.map { try logic.forPhones($0, named: AssignmentList.fileName) },
        lists: try entities.lists(readBy: source))
    }
  }

  func content(of file: FormSource.File, in offer: OfferedForm) throws -> Bytes {
    try offer.logic.forPhones(forms.file(file), named: file.name)
  }

  /// - Parameter name: One of `mediaNames`.
  func media(named name: String, of offer: OfferedForm) throws -> Bytes {
    if let file = offer.source.media(named: name) { return try content(of: file, in: offer) }
    guard let list = offer.lists.first(where: { "\($0).csv" == name }) else {
      return offer.assignments ?? []
    }
    return try entities.table(of: list)?.text ?? []
  }
}
