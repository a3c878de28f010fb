extension Remedy {
  /// The remedy for a reader who may have neither a terminal nor Satchel's screens.
  package var plainWords: String {
    switch self {
    case .advice(let words): words

    // Stores and files
    case .checkStore:
      tr("Copy the store's folder somewhere safe, then check the store to list every fault.")
    case .nameOrMakeStore(let side):
      side == "depot"
        ? tr("Name the folder that has the depot's store, or make one.")
        : tr("Name the folder that has the device's store, or make one.")
    case .nameEmptyStoreFolder: tr("Name a new or empty folder.")
    case .removeUnfinishedMarker:
      tr(
        "If you have since copied a whole store into it, delete that one file, and check the store. Otherwise use a new folder."
      )
    case .nameNewOutput: tr("Give it a new name.")
    case .nameAnotherRepairFolder: tr("Put the repaired copies into another folder.")
    case .verifyPackage: tr("Verify it as an evidence package.")
    case .enrolFromInvite: tr("Enrol a device from it.")
    case .confirm: tr("Confirm it to go ahead.")
    case .seeList(let listing): listing.advice

    // Forms and tables
    case .publishForm: tr("The depot must publish the form first.")
    case .addFormAgain: tr("Add the same form file again, which mends it.")
    case .checkFormIsInUse: tr("Check that its form has a version in use.")
    case .renameQuestions: tr("If they are the same questions, say so, and each has one column.")
    case .addMigrationOrConfirm:
      tr(
        "Publish a version with a migration first, or confirm that it is to be retired all the same."
      )
    case .giveMediaOrAllowMissing:
      tr("Give its lists and pictures with it, or allow it to go without them.")
    case .nameEncoding:
      tr("Name the encoding that it was saved in, or save it again as UTF-8.")
    case .nameSheet: tr("Name one sheet at a time.")
    case .readHiddenColumns:
      tr("Show them again, or ask for hidden columns, if the inspectors need them.")
    case .giveDecimalMark:
      tr("Write it with no mark for thousands, or say which mark stands before a fraction.")
    case .giveDateOrder: tr("Say whether the day or the month comes first.")
    case .writeDateOrGiveOrder:
      tr(
        "Write it like 2027-03-04, or if a short year stands last, say whether the day or the month comes first."
      )
    case .exportInParts: tr("Export it as CSV, or in parts.")
    case .exportEverything: tr("Export everything, with no cursor.")

    // Accounts and devices
    case .inviteAccount: tr("An invite makes one.")
    case .reinstateAccount: tr("Reinstate it to let it work again on a new device.")
    case .makeSupervisor: tr("The depot sets roles when it writes an invite.")
    case .findInviteOrRevoke:
      tr(
        "Look in the list of unused invites. A device that has enrolled is stopped by revoking it.")
    case .findWaitingDevice: tr("Give the whole fingerprint, as the device shows it.")
    case .approveDevice(let fingerprint, let account):
      tr(
        "It waits at the depot. If \(account)'s device shows the fingerprint \(fingerprint), approve it there."
      )
    case .approveAs(let account): tr("If it is theirs, approve it for \(account).")
    case .importForApproval:
      tr("Once it is really imported, it will wait at the depot for approval.")
    case .raiseQuarantineRoom:
      tr(
        "There is no room for it to wait. Raise the depot's setting quarantineBytes, and import it again."
      )
    case .considerRevoking(let device):
      tr("Find out who made it, and consider revoking the device \(device.short).")
    case .revokeToken(let account):
      tr(
        "The token of \(account) still works under any other device name, until it is revoked too.")

    // Receipts
    case .takeReceiptToDevice(let device):
      tr("Take it to the device \(device.short), and sync there.")
    case .writeReceiptElsewhere: tr("Write receipts to another stick.")
    case .writeReceipts: tr("Write receipts to a stick to tell it.")

    // Decisions at the depot
    case .giveReason: tr("It goes into the report's history.")
    case .decideFirst: tr("First decide on the versions of it that wait.")
    case .lookAgainAndDecide(let report):
      tr("Look at the report \(report.short) again, then decide.")
    case .dismissAndAmend: tr("Dismiss it, and amend the report to say what it should.")
    case .amendFromFile(let report, let path):
      tr("Amend the report \(report.short) with the answers in \(path).")
    case .cancelAssignment(let id): tr("To spare it the journey, cancel the assignment \(id).")
    case .shareList: tr("If everybody may see all its rows, share the list.")
    case .loadList(let name): tr("To begin with those rows, load the file into the list \(name).")

    // The depot's upkeep
    case .checkDepot: tr("A check of the depot lists every fault.")
    case .checkDepotForPhotos:
      tr(
        "A check of the depot marks a corrupted photo as missing, so that receipts ask for it again."
      )
    case .backUp: tr("Back the depot up to another disk.")
    case .makeRecoverySheet: tr("Make a recovery sheet, and then back up.")
    case .giveRecoveryCode: tr("Give the code that is on the recovery sheet.")
    case .importWithRecoveryCode:
      tr(
        "If this depot's keys were replaced after the backup that it was restored from, import it again with the recovery code. Otherwise take it to its own depot."
      )
    case .importRefill: tr("Import this stick again, with the recovery code.")
    case .importOldKeysRefill:
      tr("Ask the head office. Then import this stick again, and agree to it.")
    case .revokeAgain: tr("Revoke them again, and then confirm that the list of devices is right.")
    case .replaceKeys: tr("Replace the depot's keys, with the recovery sheet.")
    case .replaceKeysIfStolen:
      tr("If it was, replace the depot's keys. If not, confirm that it was not.")
    case .replaceKeysIfDiskIsLost:
      tr(
        "Keep the disk locked away, or wipe it. If others may have had it, replace the depot's keys."
      )
    case .giveArchiveFingerprint:
      tr("Get the fingerprint from the head office itself, and not from the stick.")
    case .saveRescuedDrafts: tr("Rescue it again, and have its drafts saved.")
    case .collectRescued(let path): tr("Collect \(path) on another device of that account.")
    case .nameBackupFolder: tr("Name the folder that a backup was written to.")
    case .useAnotherBackupOrForce:
      tr("Use another backup. If this is the only one, it can be restored despite its faults.")

    // Not translated: an archive has no screens.
    case .trustDepot(let fingerprint):
      "If the depot's own sheet of keys has \(fingerprint), trust it."
    case .trustNewKeys(let fingerprint, let depot):
      "Ask \(depot) itself. If it has lost its recovery sheet and now has \(fingerprint), trust that. Otherwise this is a thief's."
    case .refillOrDrop: "Let the depot import its receipt and ship again, or accept the loss."
    case .allowRefill(let depot, _): "If \(depot) itself says that it was restored, allow it."
    case .lookIntoFork: "Ask the depot whether it was restored, and if so accept its new history."
    case .importWithReceiptsElsewhere: "Import it again, with the receipts going somewhere else."

    // Reports on a device
    case .correctDraft(let report):
      tr(
        "The draft \(report.short) is kept. Correct the fields named above, and complete it again.")
    case .correctMerge:
      tr("Nothing was changed. Correct the fields named above in the merged version.")
    case .openDraft(let report): tr("Amend the report \(report.short) to open one.")
    case .continueReport(let report): tr("Go on with the report \(report.short).")
    case .findOwnAssignment: tr("New ones arrive in receipts.")
    case .seeWhatNeedsYou: tr("Look at the reports that need you.")
    case .compareAndResolve(let report):
      tr("Compare the versions of the report \(report.short), then settle it.")
    case .lookAgainAndResolve(let report):
      tr("Look at the report \(report.short) again, then settle it.")
    case .correctOrGiveUp(let report): tr("Correct the report \(report.short), or give it up.")
    case .waitOrWithdraw(let report):
      tr("Wait for a person at the depot to decide, or withdraw the report \(report.short).")

    // A device's upkeep
    case .sendAgainOrSendOn: tr("Have each phone send again. If one cannot, send on what has come.")
    case .givePassphrase: tr("Give its passphrase, or the key storage that it was made with.")
    case .rescueAtDepot:
      tr("If it cannot be opened, take this folder to the depot, which can rescue its work.")
    case .rejoin:
      tr(
        "Ask the office itself. If it has lost its recovery sheet, rejoin from a new invite, which keeps all your work."
      )
    case .removeConfirmedReports: tr("Removing the confirmed reports makes room.")
    case .discardDamagedDraft(let report):
      tr("Discarding the draft \(report.short) sets its bytes aside, so that you can start again.")
    case .giveUpDamagedOperation:
      tr(
        "Copy the store's folder somewhere safe. A check that gives up on damage then reopens what is left as a draft."
      )
    case .attachAgainOrGiveUp:
      tr("Amend the report and attach it again, or let a check of the device give it up.")
    case .trustDepotsAuthority:
      tr(
        "Check the address and this device's clock. If the depot has an authority of its own, this device must be given its certificate."
      )
    case .trustServersAuthority:
      tr(
        "Check the address and this machine's clock. If the server has an authority of its own, this machine must be given its certificate."
      )
    case .useHTTPS: tr("Use its https address.")
    case .giveProxyPassword: tr("Put them into the proxy's address in this device's settings.")
    }
  }
}

extension Remedy.Listing {
  fileprivate var advice: String {
    switch self {
    case .depotReports, .deviceReports: tr("Look in the list of reports.")
    case .openProposals: tr("Look in the list of what waits for a decision.")
    // Not translated: an archive has no screens.
    case .depots: "Look in the list of depots."

    case .devices: tr("Look in the list of devices.")
    case .tokens: tr("Look in the list of API tokens.")
    case .assignments: tr("Look in the list of assignments.")
    case .forms: tr("Look in the list of forms.")
    }
  }
}
