import SatchelCore
import SatchelDepot
import SatchelDevice
import Synchronization

/// A report that a person at the depot is changing. Nothing of it counts until they save it.
final class OfficeEdit: DraftKeeper, Sendable {
  let changesPhotos = false
  let start: OpenReport
  let language = Mutex<String?>(nil)
  /// The fields whose faults it came with.
  let flagged: Set<String>
  private let heldPhotos: Set<Digest>
  private let readMedia: @Sendable (String) throws -> Bytes?
  private let draft: Mutex<Draft>

  init(
    _ start: OpenReport, of detail: DepotReportDetail,
    media: @escaping @Sendable (String) throws -> Bytes?
  ) throws {
    self.start = start
    flagged = Set(try start.excusedFaults().map(\.field))
    heldPhotos = Set(detail.photos.filter(\.isHeld).map(\.photo.sha256))
    readMedia = media
    var draft = Draft(on: start.rules.form, answers: start.content.payload)
    draft.photos = start.content.photos
    draft.leftBehind = start.answers.leftBehind
    self.draft = Mutex(draft)
  }

  var content: ReportContent { draft.withLock(\.content) }

  func open(on screen: ScreenState) -> OpenDraft {
    OpenDraft(draft.withLock { $0 }, rules: rules(on: screen), signed: start.original.content)
  }

  func answer(_ edits: [AnswerEdit], step: Int?, on screen: ScreenState) throws {
    try draft.withLock { draft in
      if !edits.isEmpty { draft.content = try rules(on: screen).apply(edits, to: draft.content) }
      draft.step = step ?? draft.step
    }
  }

  func attach(_ photo: NewPhoto) throws -> [Warning] { throw Self.photosAreFixed }
  func detach(_ photo: Photo) throws { throw Self.photosAreFixed }
  func has(_ photo: Photo) -> Bool { heldPhotos.contains(photo.sha256) }
  func media(named name: String) throws -> Bytes? { try readMedia(name) }

  private static var photosAreFixed: SatchelError {
    SatchelError(
      .wrongState, tr("The depot cannot change a report's photos."),
      hint: tr("Send the report back to its inspector."))
  }

  private func rules(on screen: ScreenState) -> ReportRules {
    var rules = start.rules
    rules.context.screen = screen
    return rules
  }
}
