import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelFormat
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct SealedBackupTests {
  @Test func sealedKeysStaySealedAndOpenOnlyWithThePassphrase() throws {
    let world = try World()
    let scratch = world.scratch
    try world.device.add()
    try world.trip()
    try scratch.file("right", "blue kettle\n")
    let wrong = ["SATCHEL_PASSPHRASE": "red kettle"]
    func keyFiles() throws -> [String] {
      try scratch.files(
        in: scratch.path / "backup", holding: ["OPENSSH PRIVATE KEY", "AGE-SECRET-KEY"])
    }
    #expect(try scratch.satchel("depot backup backup", variables: wrong)["keysSealed"] == false)
    #expect(try keyFiles().count == 2)
    try scratch.satchel("depot backup backup --seal", status: 64)
    #expect(
      try scratch.satchel("depot backup backup --passphrase-file right")["keysSealed"] == true)
    #expect(try scratch.satchel("depot backup backup")["keysSealed"] == true)
    #expect(
      try scratch.satchel("depot backup backup --seal", status: 1, variables: wrong).errorCode
        == "PASSPHRASE_INCORRECT")

    // Damage is found while the depot can still seal them again.
    try (scratch.path / "backup/keys/sealed.json").edit { $0[$0.count - 20] ^= 1 }
    #expect(try scratch.satchel("depot backup backup", status: 1).errorCode == "STORE_DAMAGED")
    try scratch.satchel("depot backup backup --passphrase-file right")
    #expect(try keyFiles() == [])

    #expect(
      try scratch.satchel("depot restore backup --store new", status: 1).errorCode == "STORE_LOCKED"
    )
    #expect(
      try scratch.satchel("depot restore backup --store new", status: 1, variables: wrong).errorCode
        == "PASSPHRASE_INCORRECT")
    let restored = try scratch.satchel("depot restore backup --store new --passphrase-file right")
    #expect(try restored.get("fingerprint") == world.depot.signingKey.fingerprint)
    world.depot = try world.open(depot: scratch.path / "new")
    try world.device.add()
    #expect(try world.trip().tally.accepted == 1)
  }
}
