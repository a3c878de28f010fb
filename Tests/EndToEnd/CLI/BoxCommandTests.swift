import Glibc
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelProcess
import Testing

@testable import SatchelApp
@testable import SatchelWeb
@testable import TestSupport

@Suite(.failsOnHang) struct BoxCommandTests {
  @Test func theFingerprintIsThatOfTheCertificateThatIsShown() throws {
    let world = try World()
    func expectShown(by server: Server) throws {
      let address = try (server.printed.get("lanUrl") as String).dropFirst("https://".count)
        .dropLast()
      let shown = try world.scratch.shell(
        "openssl s_client -connect \(address) </dev/null 2>/dev/null | openssl x509 -noout -fingerprint -sha256"
      )
      #expect(try shown.trimmed.hasSuffix("=" + server.printed.get("certificateFingerprint")))
    }
    #expect(try Server("depot", in: world.scratch).printed["lanUrl"] == nil)
    #expect(!disk.exists(world.depot.folder / "lan"))
    try expectShown(by: Server("depot", in: world.scratch, ["--lan", "127.0.0.1:0"]))

    try world.scratch.shell(
      "for name in own other; do openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=box -keyout $name.key -out $name.pem 2>/dev/null; done"
    )
    let given = ["--lan", "127.0.0.1:0", "--certificate", "own.pem", "--certificate-key"]
    try expectShown(by: Server("depot", in: world.scratch, given + ["own.key"]))
    #expect(
      try world.scratch.satchel("depot serve \(given.joined(separator: " ")) other.key", status: 1)
        .errorCode == "INPUT_INVALID")
  }

  @Test func aWatchSyncsEachStickAsItComes() throws {
    let world = try World()
    let device = try world.device
    try device.add()
    let media = try world.scratch.folder("media")
    let watch = try world.scratch.start("device sync media --watch --json")
    _ = try eventually("its start") { watch.errorsSoFar.contains("Watching") ? true : nil }
    let stick = try world.scratch.folder("media/STICK")
    _ = try eventually("a bundle") { try? stick.files("satchel").first }
    _ = try world.depot.importer.importBundles(under: [stick])
    _ = try eventually("the receipt") { try device.states() == [.synced] ? true : nil }
    watch.send(SIGINT)
    #expect(
      try watch.finish().json.column("syncs", "stick").first?.hasSuffix("media/STICK") == true)
    #expect(try disk.list(media) == [stick])
  }

  @Test(arguments: ["field", "depot"]) func aBoxsUnitServes(side: String) throws {
    let world = try World()
    _ = try world.device
    let unit = try (projectFolder / "samples/box/satchel-\(side)-box.service").bytes.text
    let command = try #require(
      unit.firstMatch(of: /ExecStart=%h\/.local\/bin\/satchel (\w+) serve (.*)/))
    let arguments = command.2.replacing(/\S+:\d+/, with: "127.0.0.1:0").split(separator: " ").map(
      String.init)
    #expect(
      try Server(String(command.1), in: world.scratch, arguments).printed["lanUrl"]?.string?
        .hasPrefix("https://") == true)
  }
}
