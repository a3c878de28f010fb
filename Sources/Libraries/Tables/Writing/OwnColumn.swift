import SatchelCore
import SatchelFormat

/// The columns that Satchel adds to a form's own, by their headings.
enum OwnColumn: String {
  case depot, reportId, account, assignmentId, schemaVersion, revision, by, deviceTime, received,
    revised
  case photos, photosReduced, photosMissing
  case review, instanceId, formVersion, filledBy, filledAt, flags
  case number = "#"
  case key, parentKey

  static let leading: [Self] = [
    .reportId, .account, .assignmentId, .schemaVersion, .revision, .by, .deviceTime, .received,
    .revised,
  ]
  static let ofFiles: [Self] = [.photos, .photosReduced, .photosMissing]
  static let later: [Self] = [.review, .instanceId, .formVersion, .filledBy, .filledAt, .flags]

  var kind: AnswerKind {
    switch self {
    case .schemaVersion, .revision, .photosReduced, .photosMissing, .number: .integer
    case .deviceTime, .received, .revised, .filledAt: .dateTime
    default: .text
    }
  }

  func value(of entry: TableRow.Entry, in row: ReportRow, linksFiles: Bool) -> TableValue {
    switch self {
    case .depot: return TableValue(row.depot)
    case .reportId: return TableValue(row.id)
    case .account: return TableValue(row.standing.account)
    case .assignmentId: return TableValue(row.head.assignmentID)
    case .schemaVersion: return TableValue(row.answers.form.version)
    case .revision: return TableValue(row.standing.revision)
    case .by: return TableValue(row.head.author.by)
    case .deviceTime: return TableValue(row.head.author.time, as: kind)
    case .received: return TableValue(row.standing.received, as: kind)
    case .revised: return TableValue(row.standing.revised, as: kind)
    case .photos:
      let paths = row.files.compactMap(\.path)
      guard let first = paths.first else { return .empty }
      let list = paths.joined(separator: "; ")
      return linksFiles ? .link(list, to: first) : TableValue(list)
    case .photosReduced: return TableValue(row.files.count(where: \.photo.isReduced))
    case .photosMissing: return TableValue(row.missingFileCount)
    case .review: return TableValue(row.standing.review)
    case .instanceId: return TableValue(row.origin.instanceID)
    case .formVersion: return TableValue(row.origin.formVersion)
    case .filledBy: return TableValue(row.origin.filledBy)
    case .filledAt: return TableValue(row.origin.filledAt, as: kind)
    case .flags: return TableValue(row.flags.inOneCell)
    case .number: return TableValue(entry.number)
    case .key: return TableValue("\(row.id)\(entry.path)")
    case .parentKey: return TableValue("\(row.id)\(row.table.entries[entry.parent ?? 0].path)")
    }
  }
}
