import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot

/// Replacing the depot's keys, and what a restore asks about them.
struct KeysPanel: ConsolePart {
  let screen: ConsoleScreen

  func keysPanel() throws -> HTML {
    guard let sheet = try depot.sheets.current() else { return try question() }
    let warning = tr(
      "Replace the depot's keys? Unused invites are cancelled, and auditors need the new fingerprint."
    )
    return """
      <section id="keys"><h2>\(tr("After a theft"))</h2>\(try question())
      <p>\(tr("If somebody else has this depot's computer or a copy of it, replace its keys. Devices and the head office follow with their next stick."))</p>
      <form method="post" action="replace-keys" data-confirm="\(warning)">
      \(Parts.input(tr("The code on the recovery sheet \(sheet.id)"), name: "code", isRequired: true))
      <div class="buttons"><button>\(tr("Replace the keys"))</button></div></form></section>
      """
  }

  private func question() throws -> HTML {
    guard try depot.questions.open().contains(.theft) else { return "" }
    return """
      <div>\(Parts.notice(RestoreQuestion.theft.words, kind: "warn"))
      \(Parts.button(tr("No, nobody else has it"), posting: "not-stolen"))</div>
      """
  }

  func replaceKeys() throws -> Response {
    try console.job.refuseIfRunning()
    let warnings = try depot.replaceKeys(by: RecoveryCode(typed: request.require("code")))
    return screen.go(
      to: "upkeep",
      saying: tr(
        "The keys are replaced. Each device and head office trusts the old ones until its next stick, so send one soon. Give your auditors the new fingerprint."
      ),
      warnings)
  }

  func confirmNotStolen() throws -> Response {
    try depot.questions.close(.theft)
    return screen.go(to: "upkeep", saying: tr("The depot keeps its keys."))
  }
}
