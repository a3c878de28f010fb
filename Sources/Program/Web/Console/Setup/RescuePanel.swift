import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform

/// Takes in the work of a device whose passphrase is forgotten, from a copy of its store.
struct RescuePanel: ConsolePart {
  let screen: ConsoleScreen

  private var stores: [Path] {
    console.sticks.contents().filter {
      console.environment.files.exists(RescuedWork.recoveryFile(inStore: $0))
    }
  }

  var hasWork: Bool { !stores.isEmpty }

  var html: HTML {
    guard screen.mayPost("rescue") else { return "" }
    let offers = stores.map {
      #"<button name="store" value="\#($0)">\#(tr("Rescue \($0.name)"))</button>"# as HTML
    }
    let drafts = Parts.tick(
      tr("Also save its drafts in my home folder, where they can be read"), name: "drafts")
    let form: HTML =
      #"<form method="post" action="rescue">\#(drafts)<div class="buttons">\#(offers)</div></form>"#
    return """
      <h2>\(tr("A forgotten passphrase"))</h2>
      <p>\(tr("The locked laptop's screen can copy its work to a stick. Plug that stick in here."))</p>
      \(if: !offers.isEmpty, form)\(console.job.panel(on: "devices"))
      """
  }

  func startRescue() throws -> Response {
    let store = try request.offered("store", among: stores)
    let home = request["drafts"] == nil ? nil : Variables.path("HOME")
    let folder = home.map { $0 / "\(store.name)-drafts" }
    return try screen.startJob(shownAt: "devices") { depot in
      let (result, drafts) = try depot.recovery.recover(deviceStore: store, draftsTo: folder)
      let problem = ImportPanel.problem(with: result)
      let fate =
        folder.map { tr("Drafts saved in \($0): \(drafts.grouped).") }
        ?? tr("Drafts that were not saved: \(drafts.grouped).")
      let text = result.tally.phrase.followed(by: drafts > 0 ? fate : nil)
        .followed(by: tr("Write its person a new invite."))
      let notice = Parts.notice(
        problem ?? tr("✓ Done."), text, kind: problem == nil ? "good" : "warn")
      return
        "\(notice)\(Parts.warnings(result.files.compactMap(\.problem).map(Warning.init) + result.warnings))"
    }
  }
}
