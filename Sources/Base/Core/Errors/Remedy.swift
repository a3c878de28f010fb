/// What a person can do about an error or a warning.
///
/// It is data, because the way to do it differs: the command line names a command or a flag, the
/// screens a button, and an app has only `plainWords`.
package enum Remedy: Hashable, Sendable {
  /// A list in which a person can look something up.
  package enum Listing: Sendable {
    case depotReports, deviceReports, openProposals, devices, tokens, assignments, forms, depots
  }

  /// Words that hold anywhere. They never name a command or a flag.
  case advice(String)

  // Stores and files
  case checkStore
  case nameOrMakeStore(side: String)
  case nameEmptyStoreFolder
  case removeUnfinishedMarker
  case nameNewOutput
  case nameAnotherRepairFolder
  case verifyPackage
  case enrolFromInvite
  case confirm
  case seeList(Listing)

  // Forms and tables
  case publishForm
  case addFormAgain
  case checkFormIsInUse
  case addMigrationOrConfirm
  case renameQuestions

  case giveMediaOrAllowMissing
  case nameEncoding
  case nameSheet
  case readHiddenColumns
  case giveDecimalMark
  case giveDateOrder
  case writeDateOrGiveOrder
  case exportInParts
  case exportEverything

  // Accounts and devices
  case inviteAccount
  case reinstateAccount
  case makeSupervisor
  case findInviteOrRevoke
  case findWaitingDevice
  case approveDevice(fingerprint: String, account: String)
  case approveAs(account: String)
  case importForApproval
  case raiseQuarantineRoom
  case considerRevoking(PartyID)
  case revokeToken(account: String)

  // Receipts
  case takeReceiptToDevice(PartyID)
  case writeReceiptElsewhere
  case writeReceipts

  // Decisions at the depot
  case giveReason
  case decideFirst
  case lookAgainAndDecide(ReportID)
  case dismissAndAmend
  case amendFromFile(ReportID, path: String)
  case cancelAssignment(String)
  case shareList(String)
  case loadList(String)

  // The depot's upkeep
  case checkDepot
  case checkDepotForPhotos
  case backUp
  case makeRecoverySheet
  case giveRecoveryCode
  case importWithRecoveryCode
  case importRefill
  case importOldKeysRefill
  case revokeAgain
  case replaceKeys
  case replaceKeysIfStolen
  case replaceKeysIfDiskIsLost
  case giveArchiveFingerprint
  case saveRescuedDrafts
  case collectRescued(path: String)
  case nameBackupFolder
  case useAnotherBackupOrForce

  // At an archive
  case trustDepot(fingerprint: String)
  case trustNewKeys(fingerprint: String, depot: String)
  case lookIntoFork
  case refillOrDrop
  case allowRefill(depot: String, history: Int)
  case importWithReceiptsElsewhere

  // Reports on a device
  case correctDraft(ReportID)
  case correctMerge
  case openDraft(ReportID)
  case continueReport(ReportID)
  case findOwnAssignment
  case seeWhatNeedsYou
  case compareAndResolve(ReportID)
  case lookAgainAndResolve(ReportID)
  case correctOrGiveUp(ReportID)
  case waitOrWithdraw(ReportID)

  // A device's upkeep
  case sendAgainOrSendOn
  case givePassphrase
  case rescueAtDepot
  case rejoin
  case removeConfirmedReports
  case discardDamagedDraft(ReportID)
  case giveUpDamagedOperation
  case attachAgainOrGiveUp
  case trustDepotsAuthority
  case trustServersAuthority
  case useHTTPS
  case giveProxyPassword
}

/// How one front end puts a remedy.
package typealias RemedyWording = (Remedy) -> String
