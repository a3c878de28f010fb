import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelPlatform

/// Shipping to a head office. Its receipts come in with any import.
struct HeadOfficePage: ConsolePart {
  let screen: ConsoleScreen

  func headOffice() throws -> Response {
    let known = try depot.shipper.archives()
    let offered = keysOnSticks().filter { keys in !known.contains { $0.keys.id == keys.id } }
    let sections =
      known.map(panel(for:)) + offered.map(panel(offering:))
    let none = Parts.notice(
      tr("This depot ships to no head office."),
      tr(
        "Give the head office this depot's fingerprint sheet. Then plug in the stick with the head office's keys, and look again."
      ))
    let links: HTML = """
      <div class="buttons"><a class="button" href="">\(tr("Look again"))</a><a class="button" href="sheet">\(tr("The fingerprint sheet"))</a></div>
      """
    return try screen.show(
      tr("Head office"),
      sections.isEmpty
        ? "\(none)\(links)"
        : #"<div class="panels">\#(sections)</div>\#(console.job.panel(on: "head-office"))"#,
      #"<p><a href="forward">\#(tr("Forward to Central or Kobo"))</a></p>"#)
  }

  func startShipping(toNewKeys: Bool) throws -> Response {
    let stick = try console.sticks.chosen(in: request)[0]
    let choices = try depot.shipper.archives().map(\.keys) + (toNewKeys ? keysOnSticks() : [])
    let keys = try request.choice(
      "archive", among: Dictionary(choices.map { ("\($0.id)", $0) }) { known, _ in known })
    let fingerprint = request.filled("fingerprint")
    return try screen.startJob(shownAt: "head-office", on: [stick]) { depot in
      let result = try depot.shipper.ship(to: stick, for: keys, vouchedBy: fingerprint)
      let headline = result.remaining > 0 ? tr("Another stick is needed.") : nil
      let text = result.sentence.followed(
        by: tr("When the stick is back, import it under Overview."))
      return
        "\(Parts.stickOutcome(headline, text, warnings: result.warnings))\(Parts.warnings(result.warnings))"
    }
  }

  func forget() throws -> Response {
    try console.job.refuseIfRunning()
    let keys = try depot.shipper.forget(request.require("archive"))
    return screen.go(to: "head-office", saying: tr("\(keys.name) is forgotten."))
  }

  private func panel(for archive: ArchiveConfirmation) -> HTML {
    let keys = archive.keys
    let forget = Parts.button(
      tr("Forget it"), posting: link("forget-archive", ["archive": keys.signingKey.fingerprint]),
      kind: "link",
      confirming: tr("Stop shipping to \(keys.name)? It can still read what it has."))
    return """
      <section><h2><bdi>\(keys.name)</bdi></h2><p data-fresh="\(keys.id)">\(archive.sentence)</p>
      <p>\(tr("Fingerprint")) <code>\(keys.signingKey.fingerprint)</code></p>\(shippingForm(for: keys, posting: "ship"))\(screen.offer("forget-archive", forget))</section>
      """
  }

  /// It does not show the fingerprint of the keys, which a person would then copy.
  private func panel(offering keys: ArchiveKeys) -> HTML {
    let words = tr("Its keys are on a stick. Whoever made them can read all that you ship.")
    let question = Parts.input(
      tr("Its fingerprint, as the head office has told you"), name: "fingerprint", isRequired: true)
    return """
      <section><h2><bdi>\(keys.name)</bdi></h2><p data-fresh="\(keys.id)">\(words)</p>\(screen.offer("ship-first", shippingForm(for: keys, posting: "ship-first", asking: question)))\(KeeperPage(screen: screen).offer)</section>
      """
  }

  private func shippingForm(for keys: ArchiveKeys, posting page: String, asking question: HTML = "")
    -> HTML
  {
    let form = console.sticks.chooser(
      allowingSeveral: false, posting: page,
      fields: "\(Parts.hidden([("archive", "\(keys.id)")]))\(question)",
      buttons: #"<button class="primary">\#(tr("Ship to this stick"))</button>"#)
    return "\(form)\(console.sticks.ejectButtons(returningTo: "head-office"))"
  }

  private func keysOnSticks() -> [ArchiveKeys] {
    let small = Limit(name: "", maximum: 10_000)
    var seen = Set<PartyID>()
    return console.sticks.contents()
      .compactMap { try? ArchiveKeys(saved: console.environment.files.read($0, limit: small)) }
      .filter { seen.insert($0.id).inserted }
  }
}
