import SatchelCore
import SatchelDepot

// What the screens call the values that programs know by their codes.

extension Role {
  var title: String {
    [.inspector: tr("Inspector"), .supervisor: tr("Supervisor")][self] ?? rawValue
  }
}

extension PlanFilter.State {
  var title: String {
    switch self {
    case .open: tr("Open", context: "of an assignment")
    case .overdue: tr("Overdue")
    case .done: tr("Done", context: "of an assignment")
    case .cancelled: tr("Cancelled")
    }
  }
}

extension ImportedFile.Status {
  var title: String {
    switch self {
    case .imported: tr("Imported")
    case .repaired: tr("Repaired")
    case .partial: tr("Used in part")
    case .refused: tr("Refused")
    }
  }
}

extension DeviceSummary.Flag {
  var title: String {
    let titles = [
      "CLONED": tr("Cloned"), "SEQUENCE_GAP": tr("Work is missing"),
      "CLOCK_AHEAD": tr("Clock ahead"),
      "SECOND_REPORT": tr("Second report"), "OUTDATED": tr("Outdated"), "QUIET": tr("Quiet"),
      "NEEDS_UPDATE": tr("Needs update"), "ERASURE_PENDING": tr("Erasure not confirmed"),
    ]
    return titles[code] ?? code
  }
}
