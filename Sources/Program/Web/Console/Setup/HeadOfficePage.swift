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
      known.map { panel(for: $0.keys, saying: $0.sentence) }
      + offered.map {
        panel(
          for: $0,
          saying: tr(
            "Its keys are on a stick. It can read all that you ship, so first check this fingerprint with the head office."
          ))
      }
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
        : #"<div class="panels">\#(sections)</div>\#(console.job.panel(on: "head-office"))"#)
  }

  func startShipping() throws -> Response {
    let stick = try console.sticks.chosen(in: request)[0]
    let choices = try depot.shipper.archives().map(\.keys) + keysOnSticks()
    let keys = try request.choice(
      "archive",
      among: Dictionary(choices.map { ($0.signingKey.fingerprint, $0) }) { known, _ in known })
    return try screen.startJob(shownAt: "head-office", on: [stick]) { depot in
      let result = try depot.shipper.ship(to: stick, for: keys)
      let headline = result.remaining > 0 ? tr("Another stick is needed.") : nil
      let text = result.sentence.followed(
        by: tr("When the stick is back, import it under Overview."))
      return
        "\(Parts.stickOutcome(headline, text, warnings: result.warnings))\(Parts.warnings(result.warnings))"
    }
  }

  private func panel(for keys: ArchiveKeys, saying words: String) -> HTML {
    let fingerprint = keys.signingKey.fingerprint
    let form = console.sticks.chooser(
      allowingSeveral: false, posting: "ship",
      fields: "\(Parts.hidden([("archive", fingerprint)]))",
      buttons: #"<button class="primary">\#(tr("Ship to this stick"))</button>"#)
    return """
      <section><h2><bdi>\(keys.name)</bdi></h2><p data-fresh="\(keys.id)">\(words)</p>
      <p>\(tr("Fingerprint")) <code>\(fingerprint)</code></p>\(form)\(console.sticks.ejectButtons(returningTo: "head-office"))</section>
      """
  }

  private func keysOnSticks() -> [ArchiveKeys] {
    let small = Limit(name: "", maximum: 10_000)
    var seen = Set<PartyID>()
    return console.sticks.contents()
      .compactMap { try? ArchiveKeys(saved: console.environment.files.read($0, limit: small)) }
      .filter { seen.insert($0.id).inserted }
  }
}
