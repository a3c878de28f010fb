/// The stable name of a failure, a verdict's reason or a warning. Scripts match on it.
///
/// It is not an enum, so that a code from a later release can be stored and shown.
package struct ErrorCode: RawRepresentable, Hashable, Sendable, CustomStringConvertible {
  package let rawValue: String

  package init(rawValue: String) { self.rawValue = rawValue }
  private init(_ name: String) { rawValue = name }

  package var description: String { rawValue }

  // A file that is refused whole (F1).
  package static let notForThisDepot = Self("NOT_FOR_THIS_DEPOT")
  package static let unknownDevice = Self("UNKNOWN_DEVICE")
  package static let signatureInvalid = Self("SIGNATURE_INVALID")
  package static let fileDamaged = Self("FILE_DAMAGED")
  package static let formatTooNew = Self("FORMAT_TOO_NEW")
  package static let limitExceeded = Self("LIMIT_EXCEEDED")

  // Verdicts.
  package static let operationMalformed = Self("OPERATION_MALFORMED")
  package static let operationIdReused = Self("OPERATION_ID_REUSED")
  package static let accessRevoked = Self("ACCESS_REVOKED")
  package static let notOwner = Self("NOT_OWNER")
  package static let schemaUnsupported = Self("SCHEMA_UNSUPPORTED")
  package static let reportRejected = Self("REPORT_REJECTED")
  package static let assignmentChanged = Self("ASSIGNMENT_CHANGED")
  package static let baseUnknown = Self("BASE_UNKNOWN")
  package static let reportConflict = Self("REPORT_CONFLICT")
  package static let dismissed = Self("DISMISSED")

  // What a device refuses.
  package static let photoLimit = Self("PHOTO_LIMIT")
  package static let photoUnreadable = Self("PHOTO_UNREADABLE")
  package static let storageLow = Self("STORAGE_LOW")
  package static let appVersionUnsupported = Self("APP_VERSION_UNSUPPORTED")
  package static let assignmentTaken = Self("ASSIGNMENT_TAKEN")
  package static let codeIncorrect = Self("CODE_INCORRECT")
  package static let storeLocked = Self("STORE_LOCKED")
  package static let passphraseIncorrect = Self("PASSPHRASE_INCORRECT")

  // What people give.
  package static let usage = Self("USAGE")
  package static let inputInvalid = Self("INPUT_INVALID")
  package static let formInvalid = Self("FORM_INVALID")
  package static let notFound = Self("NOT_FOUND")
  package static let ambiguousId = Self("AMBIGUOUS_ID")
  package static let alreadyExists = Self("ALREADY_EXISTS")
  package static let cursorUnknown = Self("CURSOR_UNKNOWN")
  package static let wrongState = Self("WRONG_STATE")
  package static let confirmationNeeded = Self("CONFIRMATION_NEEDED")

  // Stores and media.
  package static let storeMissing = Self("STORE_MISSING")
  package static let storeDamaged = Self("STORE_DAMAGED")
  package static let mediumMissing = Self("MEDIUM_MISSING")
  package static let diskFull = Self("DISK_FULL")
  package static let notPermitted = Self("NOT_PERMITTED")
  package static let ioError = Self("IO_ERROR")
  package static let cancelled = Self("CANCELLED")

  package static let evidenceInvalid = Self("EVIDENCE_INVALID")

  // The network.
  package static let syncOffline = Self("SYNC_OFFLINE")
  package static let syncFailed = Self("SYNC_FAILED")
  package static let tokenInvalid = Self("TOKEN_INVALID")
  package static let depotUnavailable = Self("DEPOT_UNAVAILABLE")

  // Warnings.
  package static let depotRestored = Self("DEPOT_RESTORED")
  package static let receiptNotWritten = Self("RECEIPT_NOT_WRITTEN")
  package static let receiptUnused = Self("RECEIPT_UNUSED")
  package static let mediumFull = Self("MEDIUM_FULL")
  package static let photoKeptAsIs = Self("PHOTO_KEPT_AS_IS")
  package static let answersLeftBehind = Self("ANSWERS_LEFT_BEHIND")
  package static let notConverted = Self("NOT_CONVERTED")
  package static let notBackedUp = Self("NOT_BACKED_UP")
}

extension ErrorCode: JSONConvertible {}
