import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Writes the drafts of a dead device out as plain files.
struct DraftRescue {
  private(set) var warnings: [Warning] = []
  private let db: DeviceReadTransaction
  private let photos: any PhotoStorage
  private let staging: Staging
  private let environment: Environment

  init(
    db: DeviceReadTransaction, photos: any PhotoStorage, staging: Staging,
    _ environment: Environment
  ) {
    self.db = db
    self.photos = photos
    self.staging = staging
    self.environment = environment
  }

  mutating func save(_ report: StoredReport, in folder: Path) throws {
    try environment.files.makeFolders(folder, isPrivate: true)
    let draft: Draft?
    do { draft = try db.draft(of: report.number) } catch let error as SatchelError {
      return try saveRemains(of: report, in: folder, because: error)
    }
    guard let draft else { return }
    var names = SafeNames()
    let list = try draft.photos.withoutSubmission.filter { try db.hasPhoto($0.sha256) }.compactMap {
      photo -> JSONValue? in
      let name = names.make(
        from: photo.stem, fileExtension: MediaType.named(photo.mediaType).fileExtension)
      guard try copy(photo.sha256, known: photo.name, to: folder / name) else { return nil }
      return .sparse(["path": name, "field": photo.field, "caption": photo.caption])
    }
    try write(draft.payload.pretty, to: folder / "answers.json")
    // Adding the draft of a report that was completed before would double that report.
    guard try db.history(of: report).operations.isEmpty else {
      let problem = tr("One draft amends the report \(report.id.short), and is not a new one.")
      let remedy = Remedy.amendFromFile(report.id, path: "\(folder / "answers.json")")
      if !list.isEmpty { try write(JSONValue.array(list).pretty, to: folder / "photos.json") }
      let files =
        list.isEmpty
        ? nil
        : tr("Its files are listed in \(folder / "photos.json"). Attach any that the report lacks.")
      return warnings.append(Warning(.wrongState, problem.followed(by: files), remedy: remedy))
    }
    let batch = JSONValue.sparse([
      "form": report.formID, "assignment": report.assignmentID, "answers": draft.payload,
      "photos": list,
    ])
    try write(batch.line, to: folder / "batch.jsonl")
  }

  /// As a phone keeps it, so that it can be collected.
  mutating func save(_ record: SubmissionRecord, in folder: Path) throws {
    try environment.files.makeFolders(folder, isPrivate: true)
    var names = SafeNames()
    for file in record.files {
      // Its XML finds a file by its name, which is a phone's word and may lead elsewhere.
      let isPlain = Path(file.name).name == file.name && !file.name.hasPrefix(".")
      let name = isPlain ? file.name : names.make(from: file.stem, fileExtension: "bin")
      _ = try copy(file.sha256, known: file.name, to: folder / name)
    }
  }

  /// Its photos are listed apart from it, and a person can often still read its bytes.
  private mutating func saveRemains(
    of report: StoredReport, in folder: Path, because error: SatchelError
  ) throws {
    if let sealed = try? db.sealedDraft(of: report.number) {
      try write((try? db.sealer.unseal(sealed)) ?? sealed, to: folder / "damaged-draft.txt")
    }
    for hash in (try? db.draftPhotos(of: report.number)) ?? [] {
      let type = try? MediaType.of(photos.open(hash))
      let path = folder / "\(hash.short).\(type?.fileExtension ?? "bin")"
      _ = try copy(hash, known: hash.short, to: path)
    }
    let message =
      tr(
        "The draft of the report \(report.id) cannot be read. \(error.message) What is left of it is in \(folder)."
      )
    warnings.append(Warning(error.code, message))
  }

  /// Returns false, with a warning, if the photo is not whole.
  private mutating func copy(_ hash: Digest, known name: String, to path: Path) throws -> Bool {
    if let fault = photos.condition(of: hash).fault {
      let message = tr("The photo \(name) of a draft could not be rescued: \(fault).")
      warnings.append(Warning(.photoUnreadable, message))
      return false
    }
    try staging.publish(path, replacing: true) { [photos] in try photos.open(hash).stream(to: $0) }
    return true
  }

  private func write(_ bytes: Bytes, to path: Path) throws {
    try staging.publish(path, replacing: true) { try bytes.withUnsafeBytes($0) }
  }
}
