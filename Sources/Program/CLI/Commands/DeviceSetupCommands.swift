import SatchelCore
import SatchelCrypto
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelProcess

/// Enrolling a device, and locking it.
enum DeviceSetupCommands {
  static let all = [initialise, rejoin, lockLater]

  private static let invite = Option("--invite FILE", "The invite from the depot").required
  private static let code = Option("--code CODE", "The invite's code (default: a prompt)")
  private static let lock = Option("--lock", "Seal the store with a passphrase (the default)")
  private static let noLock = Option(
    "--no-lock", "Leave answers, photos and keys readable, as on a disk that is encrypted already")
  private static let newPassphraseFile = Option(
    "--new-passphrase-file FILE",
    "The passphrase from now on (default: $SATCHEL_NEW_PASSPHRASE, then a prompt)")

  private static let initialise = Command(
    "device init", "Enrol this device from an invite", options: [invite, code, lock, noLock]
  ) { call in
    let code = try inviteCode(call)
    let device = try DeviceCreator(in: call.storeFolder(), environment: call.environment).enrol(
      invite: Path(argument: call.require(invite)), code: code, keyStorage: firstLock(call))
    let count = try device.assignments.all().count
    let warnings = try device.disk.warnings()
    return Outcome(DeviceReportCommands.identity(of: device), warnings: warnings) { screen in
      screen.summary(
        "Enrolled as \(device.account) with \"\(device.enrolment.invite.depotName)\", in \(device.folder) (\(device.isLocked ? "locked" : "not locked"))."
      )
      screen.summary("This device's fingerprint is \(device.signingKey.fingerprint).")
      screen.summary("It has \(count.counted("assignment")): `satchel device assignments`.")
    }
  }

  private static let rejoin = Command(
    "device rejoin", "Trust the depot's keys anew from an invite, and keep all the work",
    options: [invite, code]
  ) { call in
    let device = try call.device()
    try device.depotPin.rejoin(invite: Path(argument: call.require(invite)), code: inviteCode(call))
    return Outcome(
      DeviceReportCommands.identity(of: try device.opener(call.environment)),
      summary:
        "Rejoined \"\(device.enrolment.invite.depotName)\". The next export sends again all that this device has."
    )
  }

  private static func inviteCode(_ call: Invocation) throws -> InviteCode {
    try InviteCode(
      typed: call[code]
        ?? (call.canPrompt ? Terminal.ask("The invite's code: ") : call.require(code)))
  }

  private static func firstLock(_ call: Invocation) throws -> PassphraseLock? {
    if call.has(noLock) {
      guard call.has(lock) || call.has(.passphraseFile) else { return nil }
      throw call.command.misuse("--no-lock goes with neither --lock nor a passphrase.")
    }
    guard let lock = try call.passphraseLock(isNew: true) else {
      throw SatchelError(
        .storeLocked,
        "A device is locked with a passphrase, and none was given. Nothing was changed.",
        hint:
          "Give it with --passphrase-file FILE, or in $SATCHEL_PASSPHRASE. With --no-lock, a thief can read the device."
      )
    }
    return lock
  }

  private static let lockLater = Command(
    "device lock", "Seal a store that is open, or change its passphrase",
    options: [newPassphraseFile]
  ) { call in
    var present: PassphraseLock?
    let device = try DeviceEngine(opening: call.storeFolder(), environment: call.environment) {
      present = try call.passphraseLock(isNew: false)
      return present
    }
    // An open store has no passphrase yet, so the usual one can only mean the new.
    let passphrase =
      try call.passphrase(
        isNew: true, mayPrompt: device.isLocked, from: newPassphraseFile,
        or: "SATCHEL_NEW_PASSPHRASE")
      ?? (device.isLocked ? nil : call.passphrase(isNew: true))
    guard let lock = try passphrase.map({ try PassphraseLock($0) }) ?? present else {
      throw SatchelError(
        .storeLocked, "Locking needs a passphrase. Nothing was changed.",
        hint: "Give it with --passphrase-file FILE, or in $SATCHEL_PASSPHRASE.")
    }
    let locked = try device.lock(with: lock)
    let summary =
      if !device.isLocked {
        "The store is locked. What it held before can linger on this disk until that is written over."
      } else if passphrase == nil {
        "The store is locked, and its passphrase is as it was. --new-passphrase-file changes it."
      } else {
        "The passphrase is changed."
      }
    return Outcome(DeviceReportCommands.identity(of: locked), summary: summary)
  }
}
