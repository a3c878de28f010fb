import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelXForms
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ListCommandTests {
  @Test func theOfficeKeepsAListFromTheCommandLine() throws {
    let world = try World.withWells()
    let scratch = world.scratch
    let device = try world.device
    try scratch.file("wells.csv", "name,label,condition\nw1,Market,working\nw2,School,dry\n")
    #expect(try scratch.satchel("depot entities import wells wells.csv")["added"] == 2)
    try scratch.satchel(
      "depot entities plan wells --form well-visit --round q2 --to north --search market")
    try world.trip()
    let expected = try json(
      #"""
      [{"name": "w1", "label": "Market", "version": 1, "conflict": false,
        "properties": {"keeper": "", "condition": "working", "geometry": "", "repair": ""}}]
      """#)
    #expect(try scratch.satchel("device entities wells")["entities"] == expected)

    try scratch.satchel("depot entities set wells w1 --set condition=dry --reason Heard")
    try device.visit("w1", "broken")
    try world.trip()
    #expect(try scratch.satchel("depot review").column("entities", "proposed") == ["broken"])
    try scratch.satchel("depot entities settle wells w1 --dismiss --reason Checked")
    #expect(try scratch.satchel("depot entities history wells w1").list("history").count == 4)

    try scratch.satchel("depot entities share wells all")
    try scratch.satchel("depot entities erase wells w2 --reason Asked --yes")
    #expect(
      try scratch.satchel("depot entities list").list("lists").map {
        [$0["entities"], $0["shared"]]
      } == [[1, true]])
    #expect(try scratch.satchel("depot entities show wells").column("entities", "name") == ["w1"])
    #expect(try scratch.satchel("depot entities export wells --out wells.xlsx")["rows"] == 1)

    let office = try HeadOffice(.embedded)
    try office.trust(world)
    try office.trip(world)
    let store = ["--store", "\(office.archive.folder)"]
    #expect(
      try scratch.satchel("archive entities list", store[0], store[1]).column("lists", "name") == [
        "wells"
      ])
    #expect(
      try scratch.satchel("archive entities show wells", store[0], store[1]).column(
        "entities", "depot") == ["Hill"])
    try scratch.satchel("archive entities export wells --out all.csv", store[0], store[1])
    #expect(try (scratch.path / "all.csv").bytes.text.hasSuffix("w1,Market,,dry,,,3,Hill\r\n"))
  }
}
