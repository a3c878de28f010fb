import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelStorage
import SatchelXForms

/// One filled-in form in a phone's storage.
struct Instance: Sendable {
  let xml: Path
  let storage: PhoneFiles
  var mayBeDraft = false

  /// As Collect sends them: all that lies beside the XML.
  var files: [IncomingSubmission.File] {
    let own = [xml.name, xml.folder.name + ".xml"]
    return (storage.folders[xml.folder] ?? []).filter { !own.contains($0.name) }.sorted().map {
      path in
      (path.name, { try storage.open(path) })
    }
  }

  func read() throws -> (xml: Bytes, parsed: SubmissionXML) {
    let file = try storage.open(xml)
    try Limit.submissionBytes.check(file.size)
    let bytes = try file.allBytes()
    return (bytes, try SubmissionXML(parsing: bytes))
  }
}

/// Sorts the filled-in forms in phones' storage by what Collect's own list says of them.
struct InstanceFinder {
  private(set) var finalized: [Instance] = []
  /// Those that no list speaks of, since there is none or it cannot be read.
  private(set) var unknown: [Instance] = []
  private(set) var draftCount = 0
  private(set) var warnings: [Warning] = []
  private(set) var hasDamagedList = false
  private let scratch: ScratchFolder
  private let environment: Environment

  init(scratch: ScratchFolder, _ environment: Environment) {
    self.scratch = scratch
    self.environment = environment
  }

  mutating func search(_ storage: PhoneFiles) throws {
    let instances = storage.folders.keys.sorted().compactMap(storage.submission).map {
      Instance(xml: $0, storage: storage)
    }
    let byParent = Dictionary(grouping: instances, by: \.xml.folder.folder)
    let empty = storage.folders.keys.filter { $0.name == "instances" }
    for parent in Set(byParent.keys).union(empty).sorted() {
      guard let table = try table(beside: parent, in: storage) else {
        unknown += byParent[parent] ?? []
        continue
      }
      sort(byParent[parent] ?? [], by: table)
      if storage.isZip || storage.folders[parent] != nil {
        noteAbsent(from: byParent[parent] ?? [], in: parent, table)
      }
    }
  }

  private mutating func sort(_ instances: [Instance], by table: InstancesTable) {
    for instance in instances {
      switch table.isFinalized[instance.xml.folder.name] {
      case true?: finalized.append(instance)
      case false?: draftCount += 1
      case nil:
        warnings.append(
          Warning(
            .submissionLeft,
            tr(
              "\(instance.xml.folder) is not in the phone's own list, so it may be a draft. It was left alone."
            ),
            remedy: .advice(
              tr("Open the app, and collect again. Or collect a copy of that folder by itself."))))
      }
    }
  }

  /// Copying from a phone can stop half way, with no word of it.
  private mutating func noteAbsent(
    from instances: [Instance], in parent: Path, _ table: InstancesTable
  ) {
    let absent = Set(table.isFinalized.filter(\.value).keys).subtracting(
      instances.map(\.xml.folder.name))
    warnings += absent.sorted().map {
      Warning(
        .submissionLeft,
        tr(
          "The phone lists \($0.abridged(to: 200)) as finalized, and its XML is not in \(parent)."),
        remedy: .advice(tr("Copy the phone's folder again.")))
    }
  }

  private mutating func table(beside instances: Path, in storage: PhoneFiles) throws
    -> InstancesTable?
  {
    let original = instances.folder / "metadata" / InstancesTable.fileName
    guard storage.has(original) else { return nil }
    let files = environment.files
    return try environment.staging(in: scratch.path) { staging in
      let copy = try staging.newPath()
      for ending in InstancesTable.endings where storage.has(original + ending) {
        let source = try storage.open(original + ending)
        try locatingErrors(in: "\(original)") { try Limit.inputBytes.check(source.size) }
        try files.write(copy + ending, isPrivate: true) { try source.stream(to: $0) }
      }
      let table = try? InstancesTable(reading: copy)
      if table == nil { hasDamagedList = true }
      return table
    }
  }
}
