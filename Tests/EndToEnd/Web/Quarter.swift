import Foundation
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

/// A made-up water programme: three inspectors, and two quarters' visits to twenty pumps.
final class Quarter {
  let world: World
  let plan: Path
  /// Empty until `fieldwork` has run. The first has its store in `device`.
  private(set) var devices: [DeviceEngine] = []
  private let samples = projectFolder / "samples"
  private let team = [("north", "North team"), ("south", "South team"), ("lake", "Lake team")]

  init() throws {
    world = try World(form: (samples / "pump.form.json").bytes.text)
    let now = Timestamp(milliseconds: Int(Date().timeIntervalSince1970 * 1000))
    for clock in [world.depotClock, world.deviceClock] { clock.set(now) }
    let villages = ["Upper Ford", "Forêt Basse", "Stone Bridge", "Dry Wells", "Long Meadow"]
    let sites = ["Market", "Clinic", "School", "Trough"]
    var lines = ["id,account,form,title,due,district,village,serial number,lat,lon"]
    for quarter in 1...2 {
      for pump in 0..<20 {
        let due = now.adding(days: quarter == 1 ? -60 : pump * 3 - 20).day
        let village = villages[pump / 4]
        let place =
          "\(-1.0 - Double(pump / 4) / 20 - Double(pump % 3) / 90),\(35.0 + Double(pump * 7 % 20) / 60)"
        lines.append(
          "Q\(quarter)-\(pump),\(team[pump % 3].0),pump,\(village) \(sites[pump % 4]) Q\(quarter),\(due),\(pump < 12 ? "Highland" : "Lowland"),\(village),WP-\(100 + pump),\(place)"
        )
      }
    }
    plan = try world.scratch.file("plan.csv", lines.joined(separator: "\n"))
  }

  /// Once the plan is loaded. Every pump is visited in the first quarter and four in the second,
  /// and one visit is reported twice.
  func fieldwork(exportingTo stick: Path) throws {
    for (index, (account, name)) in team.enumerated() {
      let invite = try world.depot.invites.write(
        Invitee(account: account, name: name), to: world.unique("a.invite"))
      devices.append(try world.enrol(invite, as: index == 0 ? "device" : nil))
    }
    func report(_ pump: Int, assignment: String?) throws {
      let answers = JSONValue.record([
        "serial": "WP-\(100 + pump)", "condition": pump % 5 == 3 ? "worn" : "good",
        "flow": pump == 0 ? 120 : 8 + pump % 7,
        "notes": assignment == nil
          ? "Entered twice" : pump % 4 == 1 ? "The handle is loose" : "No faults seen",
      ])
      let photo = NewPhoto(
        samples / "photos" / (pump % 2 == 0 ? "pump.jpg" : "plate.jpg"), field: "pump")
      try devices[pump % 3].add(answers.description, assignment: assignment, photos: [photo])
    }
    for pump in 0..<20 { try report(pump, assignment: "Q1-\(pump)") }
    for pump in 1..<5 { try report(pump, assignment: "Q2-\(pump)") }
    try report(7, assignment: nil)
    for device in devices { _ = try device.exporter.export(to: stick) }
  }
}

extension Browser {
  /// Chooses in the menu whose label starts with these words.
  func choose(_ option: String, under label: String) throws {
    try see(label)
    let isFound = try script(
      """
      const menu = [...document.querySelectorAll('label')].filter(l => l.firstChild?.data?.startsWith(\(label.json))).map(l => l.querySelector('select')).filter(Boolean).pop();
      const option = [...menu.options].find(o => o.text == \(option.json));
      menu.value = option.value;
      return menu.dispatchEvent(new Event('change', {bubbles: true}));
      """)
    try #require(isFound == true, "\(isFound)")
  }

  /// Presses something that leads to another page, and waits for that.
  func follow(_ words: String, at source: SourceLocation = #_sourceLocation) throws {
    try script("window.old = 1")
    try click(words, at: source)
    _ = try eventually("the page after \(words)", at: source) {
      try script("return !window.old && document.readyState == 'complete'") == true ? true : nil
    }
  }

  /// The texts of the elements that a CSS selector finds.
  func texts(_ selector: String) throws -> [String] {
    try [String](
      json: script(
        "return [...document.querySelectorAll(\(selector.json))].map(e => e.innerText.trim())"))
  }

  /// No page may need to be scrolled sideways on a phone.
  func look(at name: String, _ source: SourceLocation = #_sourceLocation) throws {
    try setWidth(360)
    #expect(
      try script("return document.documentElement.scrollWidth <= innerWidth") == true, "\(name)",
      sourceLocation: source)
    try setWidth(1280)
    try snap(name)
  }
}
