import SatchelCore
import SatchelDepot
import SatchelDevice

extension Remedy {
  /// The remedy with the command or flag that carries it out.
  var commandLineWords: String {
    switch self {
    case .advice(let words): words

    // Stores and files
    case .checkStore:
      "Copy the store's folder somewhere safe, then run `check` to list every fault."
    case .nameOrMakeStore(let side):
      "Name it with --store DIR, or make one with `satchel \(side) init`."
    case .nameEmptyStoreFolder: "Name a new or empty folder with --store DIR."
    case .removeUnfinishedMarker:
      "If you have since copied a whole store into it, delete that one file, and run `check`. Otherwise use a new folder."
    case .nameNewOutput: "Give --out a new name."
    case .nameAnotherRepairFolder: "Give --repair-to another folder."
    case .verifyPackage: "Check it with `satchel verify PACKAGE`."
    case .enrolFromInvite: "Enrol a device from it with `satchel device init`."
    case .confirm: "Add --yes to go ahead."
    case .seeList(let listing): "`satchel \(listing.command)` lists them."

    // Forms and tables
    case .publishForm: "Publish it at the depot with `satchel depot form add FILE`."
    case .addFormAgain:
      "Add the same file again with `satchel depot form add FILE`, which mends it."
    case .checkFormIsInUse:
      "Check with `satchel depot form list` that its form has a version in use."
    case .renameQuestions:
      "If they are the same questions, run `satchel depot form rename FORM OLD=NEW…`, and each has one column."
    case .addMigrationOrConfirm:
      "Publish a version with a migration first, or add --yes to retire it all the same."
    case .giveMediaOrAllowMissing:
      "Name the folder that has them with --media DIR, or add --allow-missing-media."
    case .nameEncoding:
      "Save it again as UTF-8 (in Excel: CSV UTF-8), or say what it was saved in, such as --encoding windows-1252 or --encoding utf-16."
    case .nameSheet: "Name one at a time with --sheet NAME."
    case .readHiddenColumns: "Add --hidden-columns if the inspectors need them."
    case .giveDecimalMark: "Say which with --decimal-mark point or comma."
    case .giveDateOrder: "Say which with --date-order dmy or mdy."
    case .writeDateOrGiveOrder:
      "Write it like 2027-03-04, or give --date-order if a short year stands last."
    case .exportInParts: "Export as CSV, or in parts with --since."
    case .exportEverything: "Export everything, without --since."

    // Accounts and devices
    case .inviteAccount: "`satchel depot invite ACCOUNT --out FILE` makes one."
    case .reinstateAccount: "Add --reinstate to let it work again on a new device."
    case .makeSupervisor:
      "The depot sets roles: `satchel depot invite ACCOUNT --role supervisor --out FILE`."
    case .findInviteOrRevoke:
      "`satchel depot devices` lists them. A device that has enrolled is stopped with `satchel depot revoke`."
    case .findWaitingDevice:
      "`satchel depot review` lists them. Give the whole fingerprint, as the device's `status` shows it."
    case .approveDevice(let fingerprint, let account):
      "It waits at the depot. If the device's `status` shows this fingerprint, run `satchel depot approve \(fingerprint) --account \(account)`."
    case .approveAs(let account): "If it is theirs, approve it with --account \(account)."
    case .importForApproval:
      "Import it without --dry-run, and it will wait at the depot for approval."
    case .raiseQuarantineRoom:
      "There is no room for it to wait. Raise quarantineBytes with `satchel depot config`, and import it again."
    case .considerRevoking(let device):
      "Find out who made it, and consider `satchel depot revoke \(device.short)`."
    case .revokeToken(let account):
      "Its token still works under any other device name: `satchel depot token \(account) --revoke`."

    // Receipts
    case .takeReceiptToDevice(let device):
      "Take it to the device \(device.short), and run `satchel device receive` there."
    case .writeReceiptElsewhere:
      "Import again with --receipts DIR, or run `satchel depot receipts DIR`, to put it on another stick."
    case .writeReceipts: "`satchel depot receipts DIR` writes its receipt."

    // Decisions at the depot
    case .giveReason: "Give it with --reason TEXT. It goes into the report's history."
    case .decideFirst: "First decide on the versions of it that wait: `satchel depot review`."
    case .lookAgainAndDecide(let report):
      "Look again with `satchel depot show \(report.short)`, then decide."
    case .dismissAndAmend: "Dismiss it, and use `satchel depot amend` to enter what it should say."
    case .amendFromFile(let report, let path):
      "Enter it with `satchel depot amend \(report.short) --answers \(path)`."
    case .cancelAssignment(let id):
      "To spare it the journey, run `satchel depot assign \(id) --cancel`."
    case .shareList(let name):
      "If everybody may see all its rows, run `satchel depot entities share \(name) all`."
    case .loadList(let name):
      "To begin with those rows, run `satchel depot entities import \(name) FILE`."

    // The depot's upkeep
    case .checkDepot: "`satchel depot check` lists every fault."
    case .checkDepotForPhotos:
      "Run `satchel depot check`, which marks a corrupted photo as missing, so that receipts ask for it again."
    case .backUp: "Run `satchel depot backup DIR`."
    case .makeRecoverySheet: "Run `satchel depot recovery new`, and then back up."
    case .giveRecoveryCode:
      "Give the sheet's code at the prompt, with --recovery-code-file FILE, or in $SATCHEL_RECOVERY_CODE."
    case .importWithRecoveryCode:
      "If this depot's keys were replaced after the backup that it was restored from, import it again with --recovery-code-file FILE. Otherwise take it to its own depot."
    case .importRefill:
      "Import this stick again, with --recovery-code-file FILE or $SATCHEL_RECOVERY_CODE."
    case .importOldKeysRefill: "Ask the head office. Then import this stick again, with --yes."
    case .revokeAgain:
      "Go through `satchel depot devices`, run `satchel depot revoke` for each, and then `satchel depot confirm devices`."
    case .replaceKeys: "Run `satchel depot keys replace`."
    case .replaceKeysIfStolen:
      "If it was, run `satchel depot keys replace`. If not, run `satchel depot confirm not-stolen`."
    case .replaceKeysIfDiskIsLost:
      "Keep the disk locked away, or wipe it. If others may have had it, run `satchel depot keys replace`."
    case .rejoin:
      "Ask the office itself. If it has lost its recovery sheet, run `satchel device rejoin --invite FILE` with a new invite, which keeps all your work."
    case .giveArchiveFingerprint:
      "Get the fingerprint from the head office itself, not from the stick, and give it with --fingerprint."
    case .saveRescuedDrafts: "Run this again with --drafts DIR to save them."
    case .collectRescued(let path):
      "Take them in on another device of that account: `satchel device collect \(path) --yes`."
    case .nameBackupFolder: "Name the folder that `satchel depot backup` wrote."
    case .useAnotherBackupOrForce:
      "Use another backup. If this is the only one, add --despite-faults."

    // At an archive
    case .trustDepot(let fingerprint):
      "If the depot's own sheet of keys has \(fingerprint), run `satchel archive trust FINGERPRINT --name NAME`, and import again."
    case .trustNewKeys(let fingerprint, let depot):
      "Ask \(depot) itself. If it has lost its recovery sheet and now has \(fingerprint), run `satchel archive trust` with that and its name, and import again. Otherwise this is a thief's."
    case .refillOrDrop:
      "Its receipts give them back to the depot. Let it import those with its recovery code, decide on what waits there, and ship again. To go without them, add --drop."
    case .allowRefill(let depot, let history):
      "If \(depot) itself says that it was restored, run `satchel archive allow-refill DEPOT --history \(history)`, and import again."
    case .lookIntoFork:
      "Ask the depot whether it was restored. `satchel archive status` shows its histories, and how to accept one."
    case .importWithReceiptsElsewhere: "Import it again with --receipts DIR, such as another stick."

    // Reports on a device
    case .correctDraft(let report):
      "The draft is kept. Correct the fields named above with `satchel device answer \(report.short)`, and complete it again."
    case .correctMerge: "Nothing was changed. Give the fields named above with --answers FILE."
    case .openDraft(let report): "Open one with `satchel device amend \(report.short)`."
    case .continueReport(let report): "Go on with that one: `satchel device show \(report.short)`."
    case .findOwnAssignment: "`satchel device assignments` lists them. New ones arrive in receipts."
    case .seeWhatNeedsYou: "`satchel device status` says what needs you."
    case .compareAndResolve(let report):
      "Compare the versions with `satchel device show \(report.short)`, then use `satchel device resolve`."
    case .lookAgainAndResolve(let report):
      "Look again with `satchel device show \(report.short)`, then resolve it."
    case .correctOrGiveUp(let report):
      "Correct it with `satchel device amend \(report.short)`, or give it up with `satchel device resolve \(report.short) --accept-server`."
    case .waitOrWithdraw(let report):
      "Wait for a person at the depot to decide, or withdraw it with `satchel device resolve \(report.short) --accept-server`."

    // A device's upkeep
    case .sendAgainOrSendOn:
      "Have each phone send again. If one cannot, `satchel device phone finish` signs what has come."
    case .givePassphrase:
      "Give its passphrase at the prompt, with --passphrase-file FILE, or in $SATCHEL_PASSPHRASE."
    case .rescueAtDepot:
      "If it cannot be opened, take this folder to the depot: `satchel depot recover` rescues its work."
    case .removeConfirmedReports: "`satchel device cleanup --all-synced` makes room."
    case .discardDamagedDraft(let report):
      "`satchel device discard \(report.short)` sets its bytes aside, so that you can start again."
    case .giveUpDamagedOperation:
      "Copy the store's folder somewhere safe. `satchel device check --give-up` then reopens what is left of it as a draft."
    case .attachAgainOrGiveUp:
      "Amend the report and attach it again, or give it up with `satchel device check --give-up`."
    case .trustDepotsAuthority:
      "Check the address and this device's clock. If the depot has an authority of its own, name its certificate in $CURL_CA_BUNDLE."
    case .trustServersAuthority:
      "Check the address and this machine's clock. If the server has an authority of its own, name its certificate in $CURL_CA_BUNDLE."
    case .useHTTPS: "Use its https address, or add --allow-http on a network that you trust."
    case .giveProxyPassword:
      "Put them into its address in $https_proxy or $http_proxy, as in http://NAME:PASSWORD@HOST:PORT."
    }
  }
}

extension Remedy.Listing {
  fileprivate var command: String {
    switch self {
    case .depotReports: "depot reports --all"
    case .deviceReports: "device reports"
    case .depots: "archive status"
    case .openProposals: "depot review"
    case .devices, .tokens: "depot devices"
    case .assignments: "depot assignments list --all"
    case .forms: "depot form list"
    }
  }
}

extension SatchelError {
  var forCommandLine: Self { worded(by: \.commandLineWords) }
}

extension Warning {
  var forCommandLine: Self { worded(by: \.commandLineWords) }
}

extension FieldFault {
  var forCommandLine: Self { worded(by: \.commandLineWords) }
}
