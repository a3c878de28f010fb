/// The kinds of news in a receipt, in the order in which they get room on a stick that is short of
/// it (R8). Each comes after all that a device needs in order to use it.
enum NewsKind: String, CaseIterable, Sendable {
  /// Photos that the depot no longer holds. They are never left out, since a device that did not
  /// hear of one could let go of the last copy.
  case lostPhotos
  case erasures
  /// Verdicts on lines that the device brought and that the depot did not keep as its.
  case carriedVerdicts
  case ownVerdicts
  case heldPhotos
  case formFiles
  case forms
  /// What the depot and the account's other devices have signed: verdicts, and any that is a head.
  case othersOperations
  /// Each that is returned brings its head, since the device may have cleared the report.
  case reviews
  case removals
  case done
  case assignments
  case entityLists
  case entities
  /// Those that the device has asked for, since a receipt only named them.
  case lackedHeads
  /// The device has these already, unless it has cleared them or was restored.
  case ownHeads
  case uploads

  static let inInvites: [Self] = [.formFiles, .forms, .done, .assignments, .entityLists, .entities]
  /// All that a revoked device is told (R6).
  static let forRevoked: [Self] = [
    .lostPhotos, .erasures, .carriedVerdicts, .ownVerdicts, .heldPhotos,
  ]

}
