import SatchelCore
import SatchelCrypto

/// A device, as the depot knows it.
public struct DeviceSummary: Identifiable, Sendable, JSONRepresentable {
  /// Something about a device that a person should look into.
  public struct Flag: Sendable {
    /// Its stable name, such as `QUIET` or `CLONED`.
    public let code: String
    /// What to do, in English.
    public let advice: String
  }

  /// The device's ID.
  public let id: PartyID
  /// The account that it works for.
  public let account: String
  /// Nil for an app with no keys.
  package let signingKey: PublicKey?
  /// What an app with no keys calls it.
  package let keylessName: String?
  /// Whether its work is no longer accepted.
  public let isRevoked: Bool
  /// When its last bundle or request came.
  public let lastHeard: Timestamp?
  package let appVersion: String?
  /// What a person should look into.
  public let flags: [Flag]

  /// The OpenSSH fingerprint of its signing key, or nil for an app with no keys.
  public var fingerprint: String? { signingKey?.fingerprint }

  package var json: JSONValue {
    .record([
      "deviceId": id, "account": account, "fingerprint": signingKey?.fingerprint,
      "signingKey": signingKey, "keyless": keylessName,
      "revoked": isRevoked, "lastHeard": lastHeard, "appVersion": appVersion,
      "flags": flags.map(\.code),
      "advice": flags.map(\.advice),
    ])
  }
}

extension DepotEngine {
  package func devices() throws -> [DeviceSummary] {
    let settings = try store.settings()
    return try store.devices().map {
      DeviceSummary(
        id: $0.id, account: $0.account, signingKey: $0.isKeyless ? nil : $0.signingKey,
        keylessName: $0.keylessName, isRevoked: $0.isRevoked,
        lastHeard: $0.contact.lastHeard,
        appVersion: $0.contact.appVersion,
        flags: $0.isRevoked ? [] : flags(for: $0.contact, settings))
    }
  }

  /// Revokes one device, or an account with all its devices. Returns the devices and the account.
  package func revoke(_ typed: String) throws -> (devices: [PartyID], account: String?) {
    try store.change { ledger in
      var book = try AccountBook(store)
      var account = book[typed]
      let devices = try account.map { try store.devices(of: $0.name) } ?? [device(matching: typed)]
      account?.isRevoked = true
      if let account { try book.save(account, ledger) }
      for var device in devices where !device.isRevoked {
        device.revokedEntry = try ledger.append(.revocation, ["deviceId": device.id])
        try store.save(device)
      }
      return (devices.map(\.id), account?.name)
    }
  }

  /// Takes down the flags that a person has looked into. They come back if it happens again.
  package func clearFlags(of typed: String) throws {
    try store.change { _ in
      var device = try device(matching: typed)
      (device.contact.sequences.hasRepeat, device.contact.isClockAhead) = (false, false)
      device.contact.doubledAssignments = []
      try store.save(device)
    }
  }

  @discardableResult
  func enrol(_ key: PublicKey, recipient: String, for account: Account, _ ledger: Ledger) throws
    -> EnrolledDevice
  {
    try enrol(
      EnrolledDevice(
        id: key.partyId, account: account.name, signingKey: key, recipient: recipient,
        enrolledEntry: ledger.length), ledger)
  }

  func enrol(keyless name: String, for account: String, _ ledger: Ledger) throws -> EnrolledDevice {
    try enrol(
      EnrolledDevice(
        id: PartyID(keyless: name, of: account), account: account, signingKey: signingKey,
        recipient: nil,
        enrolledEntry: ledger.length, keylessName: name), ledger)
  }

  private func enrol(_ new: EnrolledDevice, _ ledger: Ledger) throws -> EnrolledDevice {
    var device = new
    try ledger.append(
      .enrolment,
      ["deviceId": device.id, "account": device.account, "signingKey": device.signingKey])
    if try store.account(device.account)?.isRevoked == true {
      device.revokedEntry = try ledger.append(.revocation, ["deviceId": device.id])
    }
    try store.save(device)
    return device
  }

  private func device(matching typed: String) throws -> EnrolledDevice {
    let devices = try store.devices()
    let named = devices.filter { $0.keylessName ?? $0.signingKey.fingerprint == typed.trimmed }
    guard named.count < 2 else {
      throw SatchelError(
        .ambiguousId, "\(typed) fits more than one device.",
        hint:
          "Give its ID: \(named.map { "\($0.id.short) (\($0.account))" }.joined(separator: ", ")).")
    }
    if let device = named.first { return device }
    let id = try store.deviceId(matching: typed)
    guard let device = devices.first(where: { $0.id == id }) else {
      throw SatchelError.storeDamaged("a device is missing.")
    }
    return device
  }

  private func flags(for contact: DeviceContact, _ settings: Settings) -> [DeviceSummary.Flag] {
    var flags: [DeviceSummary.Flag] = []
    func flag(_ code: String, _ advice: String) {
      flags.append(DeviceSummary.Flag(code: code, advice: advice))
    }
    if contact.sequences.hasRepeat {
      flag(
        "CLONED",
        "Its store was copied or put back. If two machines use it, revoke it and invite each anew.")
    }
    if case let missing = contact.sequences.missingCount, missing > 0 {
      flag(
        "SEQUENCE_GAP",
        "\(missing.counted("operation")) made on it did not arrive. Ask for another export.")
    }
    if contact.isClockAhead {
      flag(
        "CLOCK_AHEAD",
        "Its clock is far ahead of the depot's. Set whichever is wrong; no verdict depends on it.")
    }
    if !contact.doubledAssignments.isEmpty {
      flag(
        "SECOND_REPORT",
        "It made a second report on \(contact.doubledAssignments.joined(separator: ", ")). Compare the reports."
      )
    }
    if let version = contact.appVersion.flatMap(AppVersion.init),
      version < settings.minSupportedAppVersion
    {
      flag("OUTDATED", "It runs version \(version), and can start no report until it is updated.")
    }
    if let days = contact.lastHeard.map(environment.now().wholeDays), days >= settings.quietDays {
      flag("QUIET", "Nothing has come from it for \(days.counted("day")). Ask for a stick.")
    }
    return flags
  }
}
