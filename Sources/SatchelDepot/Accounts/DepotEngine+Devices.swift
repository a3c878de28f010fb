import SatchelCore
import SatchelCrypto
import SatchelPlatform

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
    try revoke(account: AccountBook(store)[typed]?.name) { try device(matching: typed) }
  }

  func revoke(device id: PartyID) throws {
    _ = try revoke(account: nil) {
      guard let device = try store.device(id) else {
        throw SatchelError(
          .notFound, "There is no device \(id).", hint: "`satchel depot devices` lists them.")
      }
      return device
    }
  }

  private func revoke(account name: String?, orElse device: () throws -> EnrolledDevice) throws -> (
    devices: [PartyID], account: String?
  ) {
    try store.change { ledger in
      var book = try AccountBook(store)
      var account = name.flatMap { book[$0] }
      let devices = try account.map { try store.devices(of: $0.name) } ?? [device()]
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
      device.contact.sequences.hasRepeat = false
      device.contact.isClockAhead = false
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
        id: key.partyID, account: account.name, signingKey: key, recipient: recipient,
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

  /// An app chooses its own name, so that never outranks an ID or a fingerprint.
  private func device(matching typed: String) throws -> EnrolledDevice {
    let devices = try store.devices()
    let text = typed.trimmed
    if let device = devices.first(where: {
      $0.id.description == text.lowercased() || (!$0.isKeyless && $0.signingKey.fingerprint == text)
    }) {
      return device
    }
    let named = devices.filter { $0.keylessName == text }
    let id =
      try named.isEmpty ? store.deviceID(matching: text) : try? store.deviceID(matching: text)
    let fitting = named + devices.filter { $0.id == id && $0.keylessName != text }
    guard fitting.count == 1 else {
      throw SatchelError(
        .ambiguousID, "\(typed) fits more than one device.",
        hint:
          "Give its whole ID: \(fitting.map { "\($0.id) (\($0.account))" }.joined(separator: ", "))."
      )
    }
    return fitting[0]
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
