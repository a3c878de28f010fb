import SatchelCore

extension DeviceSummary {
  init(
    _ device: EnrolledDevice, _ settings: Settings, now: Timestamp,
    _ db: DepotReadTransaction
  ) throws {
    var flags = Self.flags(for: device.contact, settings, now: now)
    if device.needsUpdate { flags.append(Self.updateFlag) }
    if try db.hasUnconfirmedErasures(device) { flags.append(Self.erasureFlag) }
    if let flag = Self.flag(for: device.keyStanding(among: try db.keyChanges())) {
      flags.append(flag)
    }
    self.init(
      id: device.id, account: device.account,
      signingKey: device.isKeyless ? nil : device.signingKey,
      keylessName: device.keylessName, isRevoked: device.isRevoked,
      lastHeard: device.contact.lastHeard,
      appVersion: device.contact.appVersion, isLocked: device.contact.isLocked,

      flags: device.isRevoked ? [] : flags)
  }

  package var isQuiet: Bool { flags.contains { $0.code == "QUIET" } }

  /// What a person must still do once it is revoked: an app can give itself another name.
  package var stepAfterRevoking: Remedy? {
    keylessName == nil ? nil : .revokeToken(account: account)
  }

  private static var erasureFlag: Flag {
    let advice = tr(
      "It has not yet confirmed that it erased a report. Send it a receipt, and import its next stick."
    )
    return Flag(code: "ERASURE_PENDING", advice: advice)
  }

  private static func flag(for standing: EnrolledDevice.KeyStanding) -> Flag? {
    switch standing {
    case .level: nil
    case .behind:
      Flag(
        code: "OLD_KEYS",
        advice: tr(
          "It has not yet shown that it uses the depot's new keys. Send it a receipt, and import its next stick."
        ))
    case .stranded:
      Flag(
        code: "OTHER_SHEET",
        advice: tr(
          "It trusts another recovery sheet, and cannot follow a change of keys. Write a new invite, and have it rejoin."
        ))
    }
  }

  private static var updateFlag: Flag {
    let advice = tr(
      "It runs an older Satchel, and cannot read this depot's receipts. Send it the kit.")
    return Flag(code: ErrorCode.needsUpdate.rawValue, advice: advice)
  }

  private static func flags(for contact: DeviceContact, _ settings: Settings, now: Timestamp)
    -> [Flag]
  {
    var flags: [Flag] = []
    func flag(_ code: String, _ advice: String) {
      flags.append(Flag(code: code, advice: advice))
    }
    if contact.sequences.hasRepeat {
      flag(
        "CLONED",
        tr(
          "Its store was copied or restored. If two machines use it, revoke it and invite each anew."
        ))
    }
    if case let missing = contact.sequences.missingCount, missing > 0 {
      flag(
        "SEQUENCE_GAP",
        tr("\(missing, "signed version") made on it did not arrive. Ask for another export."))
    }
    if contact.isClockAhead {
      flag(
        "CLOCK_AHEAD",
        tr(
          "Its clock is far ahead of the depot's. Set whichever is wrong; no verdict depends on it."
        ))
    }
    if !contact.doubledAssignments.isEmpty {
      flag(
        "SECOND_REPORT",
        tr(
          "It made a second report on \(contact.doubledAssignments.joined(separator: ", ")). Compare the reports."
        )
      )
    }
    if let version = contact.appVersion.flatMap(AppVersion.init),
      version < settings.minSupportedAppVersion
    {
      flag(
        "OUTDATED", tr("It runs version \(version), and can start no report until it is updated."))
    }
    if let days = contact.lastHeard.map(now.wholeDays), days >= settings.quietDays {
      flag("QUIET", tr("Nothing has come from it for \(days, "day"). Ask for a stick."))
    }
    return flags
  }
}
