import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDevice
import SatchelForms
import SatchelPlatform
import Synchronization

/// One report on a form that is not published.
final class Trial: DraftKeeper, Sendable {
  let id: ReportID
  let changesPhotos = true
  let language = Mutex<String?>(nil)
  private let form: PreparedForm
  private let logic: any FormLogic
  private let lists: [String: EntityTable]
  private let environment: Environment
  private let state: Mutex<(draft: Draft, files: [Digest: Bytes])>

  init(_ form: PreparedForm, lists: [String: EntityTable], _ environment: Environment) throws {
    self.lists = lists
    self.form = form
    self.environment = environment
    id = environment.newID()
    logic = try form.logic()
    state = Mutex((Draft(on: logic.form, answers: .emptyObject), [:]))
    try startAgain()
  }

  func startAgain() throws {
    let answers = try rules(on: ScreenState(language: language.withLock { $0 })).start(from: [:])
    state.withLock { $0 = (Draft(on: logic.form, answers: answers), [:]) }
  }

  func open(on screen: ScreenState) -> OpenDraft {
    OpenDraft(state.withLock { $0.draft }, rules: rules(on: screen))
  }

  func answer(_ edits: [AnswerEdit], step: Int?, on screen: ScreenState) throws {
    try state.withLock { state in
      state.draft.content = try rules(on: screen).apply(edits, to: state.draft.content)
      state.draft.step = step ?? state.draft.step
    }
  }

  func attach(_ new: NewPhoto) throws -> [Warning] {
    try logic.form.checkLabels(field: new.field, caption: new.caption)
    let bytes = try new.content?.allBytes() ?? []
    let photo = Photo(
      sha256: Digest(of: bytes), size: bytes.count,
      mediaType: try MediaType.of(MemorySource(bytes)).name,
      name: new.path.name, field: new.field, caption: new.caption)
    try state.withLock { state in
      try Limit.inputBytes.check(state.files.values.reduce(bytes.count) { $0 + $1.count })
      state.files[photo.sha256] = bytes
      if !state.draft.photos.contains(photo) { state.draft.photos.append(photo) }
    }
    return []
  }

  func detach(_ photo: Photo) { state.withLock { $0.draft.remove([photo], on: logic.form) } }
  func has(_ photo: Photo) -> Bool { true }
  func media(named name: String) -> Bytes? { form.media(named: name) }

  func photo(withHash hash: String) -> (photo: Photo, bytes: Bytes)? {
    state.withLock { state in
      state.draft.photos.first { $0.sha256.description == hash }.map {
        ($0, state.files[$0.sha256] ?? [])
      }
    }
  }

  private func rules(on screen: ScreenState) -> ReportRules {
    var context = environment.context(for: id)
    context.screen = screen
    context.lists = lists
    return ReportRules(logic, in: context)
  }
}
