extension Remedy {
  /// The remedy for a reader who may have neither a terminal nor Satchel's screens.
  package var plainWords: String {
    switch self {
    case .advice(let words): words

    // Stores and files
    case .checkStore:
      "Copy the store's folder somewhere safe, then check the store to list every fault."
    case .nameOrMakeStore(let side): "Name the folder that has the \(side)'s store, or make one."
    case .nameEmptyStoreFolder: "Name a new or empty folder."
    case .removeUnfinishedMarker:
      "If you have since copied a whole store into it, delete that one file, and check the store. Otherwise use a new folder."
    case .nameNewOutput: "Give it a new name."
    case .nameAnotherRepairFolder: "Put the repaired copies into another folder."
    case .verifyPackage: "Verify it as an evidence package."
    case .enrolFromInvite: "Enrol a device from it."
    case .confirm: "Confirm it to go ahead."
    case .seeList(let listing): "Look in the list of \(listing.noun)."

    // Forms and tables
    case .publishForm: "The depot must publish the form first."
    case .addFormAgain: "Add the same form file again, which mends it."
    case .checkFormIsInUse: "Check that its form has a version in use."
    case .addMigrationOrConfirm:
      "Publish a version with a migration first, or confirm that it is to be retired all the same."
    case .changeRowsOrSkipUnsupported:
      "Change the rows named above, or choose to leave those parts out."
    case .giveMediaOrAllowMissing:
      "Give its lists and pictures with it, or allow it to go without them."
    case .nameEncoding:
      "If that looks wrong, name the encoding that it was saved in, or save it as UTF-8."
    case .giveDateOrder: "Say whether the day or the month comes first."
    case .writeDateOrGiveOrder:
      "Write it like 2027-03-04, or if a short year stands last, say whether the day or the month comes first."
    case .exportInParts: "Export it as CSV, or in parts."
    case .exportEverything: "Export everything, with no cursor."

    // Accounts and devices
    case .inviteAccount: "An invite makes one."
    case .reinstateAccount: "Reinstate it to let it work again on a new device."
    case .makeSupervisor: "The depot sets roles when it writes an invite."
    case .findInviteOrRevoke:
      "Look in the list of unused invites. A device that has enrolled is stopped by revoking it."
    case .findWaitingDevice: "Give the whole fingerprint, as the device shows it."
    case .approveDevice(let fingerprint, let account):
      "It waits at the depot. If \(account)'s device shows the fingerprint \(fingerprint), approve it there."
    case .approveAs(let account): "If it is theirs, approve it for \(account)."
    case .importForApproval: "Once it is really imported, it will wait at the depot for approval."
    case .raiseQuarantineRoom:
      "There is no room for it to wait. Raise the depot's setting quarantineBytes, and import it again."
    case .considerRevoking(let device):
      "Find out who made it, and consider revoking the device \(device.short)."
    case .revokeToken(let account):
      "The token of \(account) still works under any other device name, until it is revoked too."

    // Receipts
    case .takeReceiptToDevice(let device): "Take it to the device \(device.short), and sync there."
    case .writeReceiptElsewhere: "Write receipts to another stick."
    case .writeReceipts: "Write receipts to a stick to tell it."

    // Decisions at the depot
    case .giveReason: "It goes into the report's history."
    case .decideFirst: "Accept or dismiss its proposals first."
    case .lookAgainAndDecide(let report): "Look at the report \(report.short) again, then decide."
    case .dismissAndAmend: "Dismiss it, and amend the report to say what it should."
    case .amendFromFile(let report, let path):
      "Amend the report \(report.short) with the answers in \(path)."
    case .cancelAssignment(let id): "To spare it the journey, cancel the assignment \(id)."

    // The depot's upkeep
    case .checkDepot: "A check of the depot lists every fault."
    case .checkDepotForPhotos:
      "A check of the depot marks a corrupted photo as missing, so that receipts ask for it again."
    case .backUp: "Back the depot up to another disk."
    case .nameBackupFolder: "Name the folder that a backup was written to."
    case .useAnotherBackupOrForce:
      "Use another backup. If this is the only one, it can be restored despite its faults."

    // Reports on a device
    case .correctDraft(let report):
      "The draft \(report.short) is kept. Correct the fields named above, and complete it again."
    case .correctMerge: "Nothing was changed. Correct the fields named above in the merged version."
    case .openDraft(let report): "Amend the report \(report.short) to open one."
    case .continueReport(let report): "Go on with the report \(report.short)."
    case .findOwnAssignment: "New ones arrive in receipts."
    case .seeWhatNeedsYou: "Look at the reports that need you."
    case .compareAndResolve(let report):
      "Compare the versions of the report \(report.short), then settle it."
    case .lookAgainAndResolve(let report):
      "Look at the report \(report.short) again, then settle it."
    case .correctOrGiveUp(let report): "Correct the report \(report.short), or give it up."
    case .waitOrWithdraw(let report):
      "Wait for a person at the depot to decide, or withdraw the report \(report.short)."

    // A device's upkeep
    case .sendAgainOrSendOn: "Have each phone send again. If one cannot, send on what has come."
    case .givePassphrase: "Give its passphrase, or the key storage that it was made with."
    case .rescueAtDepot:
      "If it cannot be opened, take this folder to the depot, which can rescue its work."
    case .removeConfirmedReports: "Removing the confirmed reports makes room."
    case .discardDamagedDraft(let report):
      "Discarding the draft \(report.short) sets its bytes aside, so that you can start again."
    case .giveUpDamagedOperation:
      "Copy the store's folder somewhere safe. A check that gives up on damage then reopens what is left as a draft."
    case .attachAgainOrGiveUp:
      "Amend the report and attach it again, or let a check of the device give it up."
    case .trustDepotsAuthority:
      "Check the address and this device's clock. If the depot has an authority of its own, this device must be given its certificate."
    case .trustServersAuthority:
      "Check the address and this machine's clock. If the server has an authority of its own, this machine must be given its certificate."
    case .giveProxyPassword: "Put them into the proxy's address in this device's settings."
    }
  }
}

extension Remedy.Listing {
  fileprivate var noun: String {
    switch self {
    case .depotReports, .deviceReports: "reports"
    case .openProposals: "what waits for a decision"
    case .devices: "devices"
    case .tokens: "API tokens"
    case .assignments: "assignments"
    case .forms: "forms"
    }
  }
}
