import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelXForms
import Testing

@testable import TestSupport

/// Entity lists as Collect asks for them.
@Suite(.failsOnHang) struct PhoneListTests {
  @Test(.rule("L2")) func whatOnePhoneRegistersTheNextCanChooseWithNoTrip() throws {
    let world = try World.withWells()
    let device = try world.device
    let server = try world.servePhones()
    let (first, second) = try (world.phone("first", of: server), world.phone("second", of: server))
    let folder = world.unique("forms")
    func served() throws -> [String] {
      try second.fetchForms(into: folder)
      return try (folder / "well-visit-media/wells.csv").bytes.lines().map(\.text.trimmed)
    }
    let heading = "name,label,__version,keeper,condition,geometry,repair"
    #expect(try served() == [heading])

    var own = PhoneList(named: "first")
    let (well, registration) = own.register("Market")
    try first.send(registration)
    #expect(try served() == [heading, "\(well),Market,1,,working,,"])
    try first.send(own.visit(well, "dry"))
    #expect(try served() == [heading, "\(well),Market,2,,dry,,"])

    // Collect would keep its own row over one with a lower version.
    try world.trip()
    let reports = try world.depot.reports.all()
    try world.depot.mark(#require(reports.first { $0.formID == "well-visit" }).id, as: .void)
    try world.trip()
    #expect(try served() == [heading, "\(well),Market,3,,working,,"])

    let manifest = try #require(
      second.fetchForms(into: folder).first { $0["formID"] == "well-visit" }?["manifestUrl"])
    #expect(try second.call(manifest).body.text.contains(#"<mediaFile type="entityList">"#))
    let integrity = try #require(
      second.entries(at: manifest, namespace: "xformsManifest")[0]["integrityUrl"])
    func deleted() throws -> [String] {
      let reply = try second.call(integrity, ["--get", "--data", "id=\(well),unknown"])
      #expect(reply.head.contains("x-openrosa-version: 1.0"))
      return try XMLElement(parsing: reply.body).elements[0].elements.map { $0.elements[0].text }
    }
    #expect(try deleted() == ["false", "false"])
    try world.depot.erase(#require(reports.first { $0.formID == "new-well" }).id)
    try world.trip()
    #expect(try deleted() == ["true", "false"])
    #expect(try served() == [heading])

    try device.register("School")
    _ = try world.scratch.folder("phone/forms")
    _ = try world.scratch.folder("phone/instances")
    try world.scratch.satchel("device collect phone --put-forms")
    #expect(
      try (world.scratch.path / "phone/forms").files("csv").map {
        try $0.bytes.lines().map(\.text.trimmed)
      }
        == [served()])
  }
}
