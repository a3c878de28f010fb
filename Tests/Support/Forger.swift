import SatchelCore
import SatchelCrypto
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import Testing

/// Writes what no honest device would, with a real device's keys.
final class Forger {
  let keys: KeyPair
  var header: BundleHeader
  private let world: World
  private let device: DeviceEngine
  private var sequence = 1000

  init(_ world: World, as device: DeviceEngine) throws {
    self.world = world
    self.device = device
    keys = try KeyPair(inStore: device.folder, disk)
    header = BundleHeader(
      depotID: world.depot.id, sender: keys.signing.publicKey, account: device.account,
      token: device.enrolment.invite.token,
      recipient: keys.identity.recipient, exportNumber: 1,
      checkpoint: try device.overview.status().syncState.checkpoint, appVersion: "1.0.0",
      deviceTime: TestClock.start)
  }

  func operation(_ answers: String = #"{"condition": "good"}"#, after base: ReportOperation? = nil)
    throws -> ReportOperation
  {
    sequence += 1
    let author = ReportOperation.Author(
      depotID: world.depot.id, deviceID: device.id, account: device.account, by: "forger",
      sequence: sequence, time: TestClock.start, appVersion: "1.0.0")
    let environment = world.deviceEnvironment
    var operation = ReportOperation(
      id: environment.newID(), author: author, reportID: base?.reportID ?? environment.newID(),
      form: try #require(device.forms.catalog().newest("pump")).reference,
      payload: try json(answers),
      photos: [], salt: nil)
    operation.base = try base.map {
      ReportOperation.Base(id: $0.id, hash: Digest(of: try $0.line()), revision: nil)
    }
    return operation
  }

  func signed(_ line: Bytes) -> SignedLine {
    SignedLine(line: line, signature: keys.signing.sign(line, as: .operation))
  }

  /// Returns a new stick with the bundle on it.
  func bundle(_ operations: ReportOperation...) throws -> Path {
    try bundle(lines: operations.map { signed(try $0.line()) })
  }

  func bundle(
    lines: [SignedLine] = [], extra: [OutboundMember] = [], manifest: Manifest? = nil,
    signedBy key: SigningKey? = nil
  ) throws -> Path {
    let pages = PageWriter()
    for signed in lines { try pages.add(signed.line, signature: signed.signature, to: .operations) }
    let container = try ContainerWriter(
      manifest ?? header.manifest(), members: pages.finish() + extra, signedBy: key ?? keys.signing,
      for: .recipient(world.depot.recipient))
    let stick = try world.newStick()
    try disk.write(stick / "forged.satchel") {
      try container.write(random: world.random.bytes, to: $0)
    }
    return stick
  }
}

func encrypt(_ plain: Bytes, for lock: AgeLock) throws -> Bytes {
  var sealed = Bytes()
  var offset = 0
  try AgeWriter.encrypt(size: plain.count, for: lock, random: Seeded(plain.count).bytes) {
    offset += MemorySource(plain).read(into: $0, at: offset)
  } to: {
    sealed += $0
  }
  return sealed
}

func decrypt(_ sealed: Bytes, with key: AgeKey) throws -> Bytes {
  var plain = Bytes()
  try AgeReader(MemorySource(sealed), keys: [key]).plaintext().readToEnd { plain += $0 }
  return plain
}

/// For a shell in a package's folder beside the depot's: makes the manifests agree with the files,
/// and signs them with the depot's real key. `listing` can name another command that lists them.
let signPackageAgain = """
  ${listing:-find data -type f} | xargs sha256sum > manifest-sha256.txt
  sha256sum $(cut -c67- tagmanifest-sha256.txt) > ../new; mv ../new tagmanifest-sha256.txt; rm tagmanifest-sha256.txt.sig
  ssh-keygen -q -Y sign -f ../depot/keys/signing.key -n satchel-evidence tagmanifest-sha256.txt
  """
