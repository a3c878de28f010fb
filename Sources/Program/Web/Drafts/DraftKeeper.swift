import SatchelCore
import SatchelDevice

/// Where the draft on the screen is kept: in a device's store, or at the depot in memory.
protocol DraftKeeper {
  /// Whether photos can be added and removed.
  var changesPhotos: Bool { get }

  func open(on screen: ScreenState) throws -> OpenDraft
  func answer(_ edits: [AnswerEdit], step: Int?, on screen: ScreenState) throws
  func attach(_ photo: NewPhoto) throws -> [Warning]
  func detach(_ photo: Photo) throws
  func has(_ photo: Photo) throws -> Bool
  /// One of the form's pictures or sounds.
  func media(named name: String) throws -> Bytes?
}
