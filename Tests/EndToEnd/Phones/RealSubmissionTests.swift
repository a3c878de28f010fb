import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelForms
import SatchelPlatform
import Testing

@testable import TestSupport

/// JavaRosa's submissions on forms that organisations have published.
@Suite(.failsOnHang, PublicData.isNeeded) struct RealSubmissionTests {
  @Test func eachArrivesOnceThroughSplitsRepeatsCutsAndKills() throws {
    let world = try World()
    let all = try PublicData.publishAll(in: world).flatMap(\.submissions)
    #expect(all.count == 63)
    _ = try world.device
    var server: Server? = try world.servePhones()
    var phone = try world.phone(of: #require(server))
    for (index, filled) in all.enumerated() {
      if index % 2 == 0 {
        #expect(try phone.post(filled, files: 0..<1, isLast: false).status == 201)
      }
      let cut = index % 3 == 0 ? try phone.beginPost(filled) : nil
      if index % 9 == 0 {
        withExtendedLifetime(cut) { server = nil }
        server = try world.servePhones()
        phone.server = try #require(server).phonesUrl
      }
      try phone.send(filled)
      if index % 4 == 0 { try phone.send(filled) }
    }
    server = nil
    #expect(try world.trip().tally.counts == [63, 0, 0, 0])
    #expect(try world.device.states() == Array(repeating: .synced, count: 63))
    for report in try world.depot.reports.all() {
      let flags = try world.depot.reports.show(report.id).flags
      #expect(flags == [], "\(report.formID)")
    }
    try world.scratch.satchel("depot evidence --all --out package")
    #expect(
      try world.scratch.satchel("verify package --depot", world.depot.signingKey.fingerprint)[
        "status"] == "verified")
    let kept = Set(try (world.scratch.path / "package").files().map { try $0.bytes })
    #expect(all.allSatisfy { kept.isSuperset(of: [$0.xml] + $0.files.map(\.content)) })
  }

  @Test
  func everyFormAsServedPassesODKValidate() throws {
    let world = try World()
    _ = try PublicData.publishAll(in: world)
    try world.depot.publish((projectFolder / "samples/tank.form.xml").bytes)
    _ = try world.device
    let server = try world.servePhones()
    let forms = try world.phone(of: server).fetchForms(into: world.scratch.path / "served")
    #expect(
      try forms.count
        == world.depot.forms.catalog().entries.count {
          try world.depot.forms.logic(of: $0).phoneObstacles.isEmpty
        })
    #expect(forms.count > 20)
    let output = try world.scratch.shell(
      """
      jar=$(echo \(python.folder.folder)/lib/*/site-packages/pyxform/validators/odk_validate/bin/ODK_Validate.jar)
      java -Djava.awt.headless=true -jar "$jar" served/*.xml 2>&1
      """)
    #expect(output.matches(of: /Xform is valid/).count == forms.count)
  }
}
