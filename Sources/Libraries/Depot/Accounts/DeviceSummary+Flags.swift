import SatchelCore

extension DeviceSummary {
  init(
    _ device: EnrolledDevice, _ settings: Settings, forms: FormCatalog, now: Timestamp,
    _ db: DepotReadTransaction
  ) throws {
    let flags =
      Self.flags(for: device.contact, settings, now: now)
      + Self.flags(onFormsWithheldFrom: device, forms)
      + (try db.hasUnconfirmedErasures(device) ? [Self.flag(onErasuresAt: device)] : [])
    self.init(
      id: device.id, account: device.account,
      signingKey: device.isKeyless ? nil : device.signingKey,
      keylessName: device.keylessName, isRevoked: device.isRevoked,
      lastHeard: device.contact.lastHeard,
      appVersion: device.contact.appVersion,
      hearsOfReviews: device.contact.understands.contains(.reviews),
      flags: device.isRevoked ? [] : flags)
  }

  package var isQuiet: Bool { flags.contains { $0.code == "QUIET" } }

  /// What a person must still do once it is revoked: an app can give itself another name.
  package var stepAfterRevoking: Remedy? {
    keylessName == nil ? nil : .revokeToken(account: account)
  }

  private static func flag(onErasuresAt device: EnrolledDevice) -> Flag {
    let advice =
      device.contact.understands.contains(.erasures)
      ? tr(
        "It has not yet confirmed that it erased a report. Send it a receipt, and import its next stick."
      )
      : tr("It may hold a report that is erased here, and cannot erase it. Update Satchel on it.")
    return Flag(code: "ERASURE_PENDING", advice: advice)
  }

  private static func flags(onFormsWithheldFrom device: EnrolledDevice, _ forms: FormCatalog)
    -> [Flag]
  {
    let names = device.lacksXForms ? forms.startable.filter(\.needsEngine).map(\.name) : []
    let advice =
      tr(
        "It cannot run \(names.joined(separator: ", ")), so it is sent neither that nor its assignments. Update Satchel on it."
      )
    return names.isEmpty ? [] : [Flag(code: ErrorCode.needsUpdate.rawValue, advice: advice)]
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
        tr("\(missing, "operation") made on it did not arrive. Ask for another export."))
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
