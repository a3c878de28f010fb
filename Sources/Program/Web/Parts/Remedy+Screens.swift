import SatchelCore

extension Remedy {
  /// The remedy with the page or button that carries it out. What the screens cannot do is left to
  /// whoever looks after the machine.
  var screenWords: String {
    switch self {
    case .approveDevice: tr("It waits under Decide, where you can approve it.")
    case .writeReceipts: tr("To send its receipt, use Only write receipts under Overview.")
    case .writeReceiptElsewhere: tr("Plug another stick in, and use Only write receipts.")
    case .inviteAccount: tr("Invite it under Devices.")
    case .giveMediaOrAllowMissing:
      tr(
        "Choose its lists and pictures too, or choose under Options that a missing one is left out."
      )
    case .nameEncoding:
      tr(
        "Save it again as a workbook or as CSV UTF-8. Or open Options, and say under Saved in what it was saved in."
      )
    case .nameSheet: tr("Open Options, and type one of their names under Sheet.")
    case .giveDateOrder: tr("Choose Day first or Month first, and upload it again.")
    case .seeWhatNeedsYou: tr("Look under Reports.")
    case .backUp: tr("Back it up to another disk, under Upkeep.")
    case .raiseQuarantineRoom:
      tr(
        "There is no room for it to wait. Give unknown devices more room under Upkeep, and import it again."
      )
    case .reinstateAccount: tr("To let it work again on a new device, tick Reinstate.")
    case .revokeToken, .revokeAgain: tr("\(plainWords) That is under Devices.")
    case .replaceKeys, .replaceKeysIfStolen, .replaceKeysIfDiskIsLost:
      tr("\(plainWords) That is under Upkeep.")
    case .rejoin: tr("\(plainWords) That is under Sync.")
    case .shareList, .loadList: tr("\(plainWords) That is under Lists.")
    case .cancelAssignment: tr("\(plainWords) That is under Plan.")
    case .checkDepot, .checkDepotForPhotos: tr("\(plainWords) That is under Upkeep.")
    case .removeConfirmedReports, .giveUpDamagedOperation:
      tr("\(plainWords) That is under Sync.")
    case .checkStore, .rescueAtDepot: tr("\(plainWords) Ask whoever looks after Satchel.")
    default: plainWords
    }
  }
}

extension SatchelError {
  var forScreens: Self { worded(by: \.screenWords) }
}

extension Warning {
  var forScreens: Self { worded(by: \.screenWords) }
}
