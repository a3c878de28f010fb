import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform

/// Backups, settings and the fingerprint sheet.
struct UpkeepPage: ConsolePart {
  let screen: ConsoleScreen

  func upkeep() throws -> Response {
    let status = try depot.overview.status()
    let staff: HTML = """
      <section><h2>\(tr("Colleagues"))</h2><p>\(tr("They can work on this depot from their own browsers, on the local network."))</p>
      <div class="buttons"><a class="button" href="staff">\(tr("See who may"))</a></div></section>
      """
    return try screen.show(
      tr("Upkeep"),
      """
      \(KeeperPage(screen: screen).offer)<div class="panels">\(try screen.offer("backup", BackupPanel(screen: screen).backupPanel(last: status.lastBackup)))\(try CheckPage(screen: screen).panel())
      \(screen.offer("staff-add", staff))\(screen.offer("sync-serve", NetworkPanel(screen: screen).panel()))
      <section><h2>\(tr("For an auditor"))</h2><p>\(tr("The depot's fingerprint is")) <code>\(depot.signingKey.fingerprint)</code></p>
      <div class="buttons"><a class="button" href="sheet">\(tr("The fingerprint sheet"))</a><a class="button" href="downloads">\(tr("Evidence packages"))</a>
      <a class="button" href="verify">\(tr("Check a package"))</a></div></section>\(StampsPanel(screen: screen).stampPanel(last: status.lastStamp))
      \(try screen.offer("replace-keys", KeysPanel(screen: screen).keysPanel()))</div>
      <h2>\(tr("Settings"))</h2><form method="post" action="settings" class="filling">\(try settingFields())<button class="primary">\(tr("Save the settings"))</button></form>
      """)
  }

  /// Each setting as its field shows it.
  private func settingTexts() throws -> [(key: String, text: String, isSwitch: Bool)] {
    try (depot.settings.current().json.object?.members ?? []).map { key, value in
      let amount = key.hasSuffix("Bytes") ? value.number?.int : nil
      return (key, amount?.asExactByteSize ?? value.string ?? value.description, value.bool != nil)
    }
  }

  private func settingFields() throws -> [HTML] {
    try settingTexts().map { key, text, isSwitch in
      let title = Settings.explanations[key] ?? key
      return isSwitch
        ? Parts.select(
          title, name: key, options: [("true", tr("Yes")), ("false", tr("No"))], chosen: text)
        : Parts.input(title, name: key, value: text, isRequired: true)
    }
  }

  func saveSettings() throws -> Response {
    let changed = try settingTexts().compactMap { key, text, _ in
      request.filled(key).flatMap { $0 == text ? nil : (key, $0) }
    }
    guard !changed.isEmpty else {
      return screen.go(to: "upkeep", saying: tr("The settings are as they were."))
    }
    let settings = try depot.settings.set(changed)
    return screen.go(
      to: "upkeep",
      saying: tr("The settings are saved. They reach each device with its next receipt."),
      depot.settings.warnings(on: settings))
  }

  func fingerprintSheet() throws -> Response {
    try screen.show(
      tr("The fingerprint sheet"),
      """
      <div class="paper filling"><h2>\(tr("Satchel depot key"))</h2><dl><dt>\(tr("Depot"))</dt><dd><bdi>\(depot.name)</bdi></dd><dt>\(tr("ID"))</dt><dd><code>\(depot.id)</code></dd>
      <dt>\(tr("Fingerprint"))</dt><dd><code>\(depot.signingKey.fingerprint)</code></dd><dt>\(tr("Public key"))</dt><dd><code>\(depot.signingKey)</code></dd></dl>
      <p>\(tr("Keep this sheet apart from any evidence package. To check that a package is from this depot, give this fingerprint to Satchel's verifier, or follow verify.txt in the package."))</p>
      <p class="blank">\(tr("Handed over by"))</p><p class="blank">\(tr("Date"))</p><p class="blank">\(tr("Signature"))</p></div>
      <button type="button" class="primary" data-print>\(tr("Print it"))</button>
      """)
  }
}
