import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelStorage
import SatchelXForms

package struct CollectResult: Sendable {
  /// How many were signed: new ones, and known ones with new files.
  package var added = 0
  package var repeats = 0
  package var drafts = 0
  /// Of those added, and of the repeats.
  package var reports: [(instanceID: String, reportID: ReportID)] = []
  /// What was left on the phone, and why.
  package var warnings: [Warning] = []
}

/// Takes in the finalized submissions from phones' folders, and writes nothing there (P2).
package struct Collector {
  private static let mostInTransaction = 2000

  private let submissions: Submissions
  private let spools: PhoneSpools
  private let scratch: ScratchFolder
  private let environment: Environment
  private let person: String?

  /// - Parameter person: Who filled them in, in place of the name that each XML may give.
  init(
    submissions: Submissions, spools: PhoneSpools, scratch: ScratchFolder, person: String?,
    _ environment: Environment
  ) throws {
    self.submissions = submissions
    self.spools = spools
    self.scratch = scratch
    self.environment = environment
    self.person = try person.map { try Name.checked($0, of: tr("A person")) }
  }

  /// - Parameter isConfirmed: Whether to take what no list shows to be finalized.
  package func collect(from paths: [Path], isConfirmed: Bool) throws -> CollectResult {
    var finder = InstanceFinder(scratch: scratch, environment)
    for path in paths { try finder.search(PhoneFiles(at: path, spools: spools, environment)) }
    guard isConfirmed || finder.unknown.isEmpty else {
      let cause =
        finder.hasDamagedList
        ? tr("The phone's \(InstancesTable.fileName) cannot be read.")
        : tr("The phone's \(InstancesTable.fileName) is not there.")
      let risk = tr(
        "So nothing tells a draft from a finalized form. \(finder.unknown.count, "form") would be signed, drafts too."
      )
      throw SatchelError(.confirmationNeeded, "\(cause) \(risk)", remedy: .confirm)
    }
    var result = CollectResult(drafts: finder.draftCount, warnings: finder.warnings)
    let unlisted = finder.unknown.map {
      Instance(xml: $0.xml, storage: $0.storage, mayBeDraft: true)
    }
    let edits = try collect(unlisted + finder.finalized, puttingOffEdits: true, into: &result)
    _ = try collect(Self.ordered(edits), puttingOffEdits: false, into: &result)
    return result
  }

  private typealias Edit = (instance: Instance, id: String?, base: String)

  /// Returns the edits that were put off, since each must follow what it edits.
  private func collect(
    _ instances: [Instance], puttingOffEdits: Bool, into result: inout CollectResult
  ) throws -> [Edit] {
    var edits: [Edit] = []
    var done = 0
    for first in stride(from: 0, to: instances.count, by: Self.mostInTransaction) {
      try submissions.receiveMany { reader, take in
        try workInOrder(on: instances[first...].prefix(Self.mostInTransaction)) { instance in
          let read = Result {
            let (xml, parsed) = try instance.read()
            return (xml, parsed, reader.read(IncomingSubmission(xml: xml, parsed: parsed)))
          }
          return (instance, read)
        } consume: { instance, read in
          done += 1
          try environment.report(
            ProgressEvent(tr("Collecting"), done: done, of: instances.count, countsBytes: false))
          switch read {
          case .failure(let error):
            result.note(.failure(SatchelError(error)), in: instance.xml.folder)
          case .success((let xml, let parsed, let reading)):
            if puttingOffEdits, let base = parsed.deprecatedID {
              return edits.append((instance, parsed.instanceID, base))
            }
            var submission = IncomingSubmission(xml: xml, parsed: parsed)
            submission.files = instance.files
            submission.person = person
            submission.mayBeDraft = instance.mayBeDraft
            result.note(try take(submission, reading), in: instance.xml.folder)
          }
        }
      }
    }
    return edits
  }

  /// Each after the one that it edits.
  private static func ordered(_ edits: [Edit]) -> [Instance] {
    let ids = Set(edits.compactMap(\.id))
    var byBase = Dictionary(grouping: edits.filter { ids.contains($0.base) }, by: \.base)
    var ordered = edits.filter { !ids.contains($0.base) }
    var next = 0
    while next < ordered.count {
      ordered += ordered[next].id.flatMap { byBase.removeValue(forKey: $0) } ?? []
      next += 1
    }
    // Any that are left edit each other in a ring.
    return (ordered + byBase.sorted { $0.key < $1.key }.flatMap(\.value)).map(\.instance)
  }
}

extension CollectResult {
  fileprivate mutating func note(
    _ outcome: Result<Submissions.Taken, SatchelError>, in folder: Path
  ) {
    switch outcome {
    case .failure(let error) where error.code == .reportErased:
      warnings.append(Warning(error.located(in: "\(folder)")))
    case .failure(let error):
      warnings.append(
        Warning(
          .submissionLeft, tr("\(folder) was not taken. \(error.message)"), remedy: error.remedy))
    case .success(let taken):
      if taken.change == .nothing { repeats += 1 } else { added += 1 }
      reports.append((taken.record.submission.instanceID, taken.record.reportID))
      if !taken.record.lacking.isEmpty {
        warnings.append(Self.warning(on: taken.record.lacking, in: folder))
      }
    }
  }

  private static func warning(on lacking: [String], in folder: Path) -> Warning {
    Warning(
      .photoUnreadable,
      tr(
        "\(folder) was taken, but these of its files are absent, empty or cut off: \(lacking.joined(separator: ", "))."
      ),
      remedy: .advice(
        tr("Copy from the phone again, and collect again. Delete nothing from it until then.")))
  }
}
