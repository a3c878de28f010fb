/// The stable name of a failure, a verdict's reason or a warning. Scripts match on it.
///
/// It is not an enum, so that a code from a later release can be stored and shown.
public struct ErrorCode: RawRepresentable, Hashable, Sendable, CustomStringConvertible {
  /// The name in upper case, as the command line prints it.
  public let rawValue: String

  /// Makes a code from its name, known to this release or not.
  public init(rawValue: String) { self.rawValue = rawValue }
  private init(_ name: String) { rawValue = name }

  /// The same as `rawValue`.
  public var description: String { rawValue }

  // A file that is refused whole (F1).
  /// The file is encrypted for someone else.
  public static let notForThisDepot = Self("NOT_FOR_THIS_DEPOT")
  /// The bundle is from a device that is not enrolled, and waits for approval.
  public static let unknownDevice = Self("UNKNOWN_DEVICE")
  /// It is not signed by the party that it names, or was altered afterwards.
  public static let signatureInvalid = Self("SIGNATURE_INVALID")
  /// The file is damaged or cut off.
  public static let fileDamaged = Self("FILE_DAMAGED")
  /// The file or store was made by a later release.
  public static let formatTooNew = Self("FORMAT_TOO_NEW")
  /// It passes one of the limits, which the message names.
  public static let limitExceeded = Self("LIMIT_EXCEEDED")

  // Verdicts.
  /// The operation cannot be read, or lacks a field.
  public static let operationMalformed = Self("OPERATION_MALFORMED")
  /// Another operation already has its ID.
  public static let operationIDReused = Self("OPERATION_ID_REUSED")
  /// The device or its account is revoked.
  public static let accessRevoked = Self("ACCESS_REVOKED")
  /// The report belongs to another account.
  public static let notOwner = Self("NOT_OWNER")
  /// The form version is unknown, or is retired and cannot be migrated.
  public static let schemaUnsupported = Self("SCHEMA_UNSUPPORTED")
  /// The answers or photos break the form.
  public static let reportRejected = Self("REPORT_REJECTED")
  /// The assignment is unknown, cancelled, or now for another account or form.
  public static let assignmentChanged = Self("ASSIGNMENT_CHANGED")
  /// The version that it builds on has not reached the depot.
  public static let baseUnknown = Self("BASE_UNKNOWN")
  /// Someone else has changed the report too.
  public static let reportConflict = Self("REPORT_CONFLICT")
  /// A person at the depot dismissed the proposal.
  public static let dismissed = Self("DISMISSED")
  /// A phone's submission has failed a check, and waits for a person at the depot.
  public static let submissionHeld = Self("SUBMISSION_HELD")

  /// It is signed with keys that the depot has since replaced.
  public static let keysReplaced = Self("KEYS_REPLACED")

  // What a device refuses.
  /// The photo would pass the cap for one report.
  public static let photoLimit = Self("PHOTO_LIMIT")
  /// The photo is empty, missing or has changed on the disk.
  public static let photoUnreadable = Self("PHOTO_UNREADABLE")
  /// Too little of the disk is free for photos.
  public static let storageLow = Self("STORAGE_LOW")
  /// The depot asks for a later release before new reports are started.
  public static let appVersionUnsupported = Self("APP_VERSION_UNSUPPORTED")
  /// The assignment has a report that is not yet confirmed.
  public static let assignmentTaken = Self("ASSIGNMENT_TAKEN")
  /// The code does not open the invite.
  public static let codeIncorrect = Self("CODE_INCORRECT")
  /// The store needs its passphrase or key storage.
  public static let storeLocked = Self("STORE_LOCKED")
  /// The passphrase does not open the store.
  public static let passphraseIncorrect = Self("PASSPHRASE_INCORRECT")

  // What people give.
  package static let usage = Self("USAGE")
  /// What was given cannot be used.
  public static let inputInvalid = Self("INPUT_INVALID")
  /// The form cannot be published as it is.
  public static let formInvalid = Self("FORM_INVALID")
  /// There is no such file, report, form, assignment or account.
  public static let notFound = Self("NOT_FOUND")
  package static let ambiguousID = Self("AMBIGUOUS_ID")
  /// It would overwrite something.
  public static let alreadyExists = Self("ALREADY_EXISTS")
  /// The depot's ledger does not have the cursor.
  public static let cursorUnknown = Self("CURSOR_UNKNOWN")
  /// The report or proposal is not in a state that allows it.
  public static let wrongState = Self("WRONG_STATE")
  /// A person must agree to it first.
  public static let confirmationNeeded = Self("CONFIRMATION_NEEDED")

  // Stores and media.
  /// There is no store in the folder.
  public static let storeMissing = Self("STORE_MISSING")
  /// Part of the store cannot be read, or is not what was written.
  public static let storeDamaged = Self("STORE_DAMAGED")
  /// The medium's folder is not there.
  public static let mediumMissing = Self("MEDIUM_MISSING")
  /// The disk is full.
  public static let diskFull = Self("DISK_FULL")
  /// The disk is read-only, the file is someone else's, or the account's role does not allow it.
  public static let notPermitted = Self("NOT_PERMITTED")
  /// A disk or the system failed.
  public static let ioError = Self("IO_ERROR")
  package static let cancelled = Self("CANCELLED")

  /// The package is not to be relied on.
  public static let evidenceInvalid = Self("EVIDENCE_INVALID")

  // The network.
  /// There is no network, or the depot is not listening.
  public static let syncOffline = Self("SYNC_OFFLINE")
  /// The sync broke off, or the server refused it.
  public static let syncFailed = Self("SYNC_FAILED")
  package static let tokenInvalid = Self("TOKEN_INVALID")
  /// Other work has held the store for too long. Try again.
  public static let depotUnavailable = Self("DEPOT_UNAVAILABLE")

  // Warnings.
  package static let erasurePending = Self("ERASURE_PENDING")
  package static let phoneAddressChanged = Self("PHONE_ADDRESS_CHANGED")
  /// The depot was restored from an older copy.
  public static let depotRestored = Self("DEPOT_RESTORED")
  /// The depot was restored from before a change of its keys, and must replace them again.
  public static let keysOutdated = Self("KEYS_OUTDATED")
  /// A restore has left a question that a person must answer.
  public static let questionOpen = Self("QUESTION_OPEN")
  /// The import is safe, but a receipt could not be written.
  public static let receiptNotWritten = Self("RECEIPT_NOT_WRITTEN")
  /// A receipt is for another device, or does not follow on from the last.
  public static let receiptUnused = Self("RECEIPT_UNUSED")
  /// Not everything fitted on the medium.
  public static let mediumFull = Self("MEDIUM_FULL")
  /// A picture is damaged, and was attached as it is.
  public static let photoKeptAsIs = Self("PHOTO_KEPT_AS_IS")
  /// Some answers were not carried over to this version.
  public static let answersLeftBehind = Self("ANSWERS_LEFT_BEHIND")
  /// Part of a table or a workbook was not used.
  public static let notConverted = Self("NOT_CONVERTED")
  /// Something was taken as it was given, and looks like a slip.
  public static let inputDoubtful = Self("INPUT_DOUBTFUL")
  /// A table has replaced what the depot had.
  public static let valueReplaced = Self("VALUE_REPLACED")
  /// Says who gets the rows of an entity list.
  public static let listAudience = Self("LIST_AUDIENCE")
  /// The office has sent a report back, to be corrected.
  public static let reportReturned = Self("REPORT_RETURNED")
  /// The depot has no recovery sheet, or no backup for its newest one.
  public static let recoverySheetNeeded = Self("RECOVERY_SHEET_NEEDED")
  /// Files that could be read were replaced by encrypted ones, and the disk may still have traces.
  public static let tracesMayRemain = Self("TRACES_MAY_REMAIN")
  /// The depot has no recent backup.
  public static let notBackedUp = Self("NOT_BACKED_UP")
  /// The backup is on the depot's own disk.
  public static let sameDisk = Self("SAME_DISK")
  /// The store is on a file system that cannot keep it safe, such as FAT or a network share.
  public static let unsafeDisk = Self("UNSAFE_DISK")
  /// The last changes to a medium could not be flushed, so it is not safe to unplug.
  public static let notFlushed = Self("NOT_FLUSHED")
  /// The assignment already has an accepted report.
  public static let assignmentDone = Self("ASSIGNMENT_DONE")
  /// The report breaks a rule of its form in a way that does not hold it up.
  public static let reportFlagged = Self("REPORT_FLAGGED")
  /// A device cannot run the form until it is updated.
  public static let needsUpdate = Self("NEEDS_UPDATE")
  /// The form would strand or divert a phone's work, and is not offered to phones.
  public static let notForPhones = Self("NOT_FOR_PHONES")
  /// A submission has not come whole, or was left on its phone.
  public static let submissionLeft = Self("SUBMISSION_LEFT")
  package static let notForwarded = Self("NOT_FORWARDED")
  package static let ledgerExposed = Self("LEDGER_EXPOSED")
  /// Part of a package is newer than the depot's last time-stamp.
  public static let notStamped = Self("NOT_STAMPED")
  /// A report is erased at the depot, and so what was sent or kept of it is dropped.
  public static let reportErased = Self("REPORT_ERASED")
  /// A restore may have brought back reports that were erased.
  package static let erasureUndone = Self("ERASURE_UNDONE")
  /// What was erased may still lie in the store's files.
  public static let erasureUnfinished = Self("ERASURE_UNFINISHED")

  // Between a depot and its archive.

  /// A depot has shipped a second history, which the archive keeps apart until a person accepts it.
  public static let ledgerForked = Self("LEDGER_FORKED")
  /// A head office holds what a restored depot has lost, and the depot has not yet taken it back.
  public static let refillWaiting = Self("REFILL_WAITING")
  /// Nobody has told the archive to trust this depot.
  package static let unknownDepot = Self("UNKNOWN_DEPOT")
  /// A shipment follows one that has not arrived.
  package static let shipmentEarly = Self("SHIPMENT_EARLY")
  /// Nobody has vouched for these keys of an archive, or a receipt is from one that the depot does not know.
  public static let otherArchive = Self("OTHER_ARCHIVE")
  /// The archive's database or object server cannot be reached, or has refused.
  package static let serverFailed = Self("SERVER_FAILED")
}

extension ErrorCode: JSONConvertible {}
