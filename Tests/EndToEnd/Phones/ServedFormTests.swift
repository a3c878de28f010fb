import SatchelCore
import SatchelDepot
import SatchelForms
import SatchelPlatform
import Testing

@testable import SatchelApp
@testable import SatchelXForms
@testable import TestSupport

/// What a phone is served of each public form, in JavaRosa.
@Suite(.failsOnHang, PublicData.isNeeded) struct ServedFormTests {
  private static let formsWithLists = ((try? disk.list(PublicData.forms)) ?? []).filter {
    disk.isFolder($0 / "media") && disk.exists($0 / "1.xml")
  }

  /// JavaRosa opens the form and picks at random among the choices that it offers. The laptop must have
  /// offered each of those, and must work out the same.
  @Test(arguments: formsWithLists.map(\.name))
  func aPhoneChoosesFromTheSameLists(name: String) throws {
    let folder = PublicData.forms / name
    let workbook = try #require(folder.files().first { $0.fileExtension.hasPrefix("xls") })
    var file = FormFile(try workbook.bytes, named: workbook.name)
    file.media = try FormMedia(in: folder / "media", disk)
    file.allowsMissingMedia = true
    let world = try World()
    _ = try file.prepare(world.depotEnvironment).publish(in: world.depot.forms)
    let offers = try world.device.formOffers
    let offer = try #require(offers.all().first)
    try world.scratch.file("phone/form.xml", offers.content(of: offer.source.xform, in: offer))
    for name in offer.mediaNames {
      try world.scratch.file("phone/media/\(name)", offers.media(named: name, of: offer))
    }
    try world.scratch.shell(
      "PYTHON=\(python) \(PublicData.javaRosa) phone/form.xml --out phone/filled 1 2>/dev/null")

    let answers = try SubmissionXML(parsing: (world.scratch.path / "phone/filled/1.xml").bytes)
      .answers(by: offer.logic)
    let context = FillingContext(
      ofSubmissionFilledAt: answers.filledAt, received: Environment().now())
    #expect(
      try offer.logic.flags(in: ReportContent(payload: answers.payload, photos: []), context) == [])
  }
}
