import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelHTML
import SatchelHTTP
import SatchelPlatform

/// Backups, settings and the fingerprint sheet.
extension ConsoleScreen {
  func upkeep() throws -> Response {
    let status = try depot.overview.status()
    let backup = console.sticks.chooser(
      allowingSeveral: false, posting: "backup",
      buttons: #"<button class="primary">Back up</button>"#)
    return try show(
      "Upkeep",
      """
      <div class="panels"><section><h2>Backup</h2><div data-fresh="backup">
      <p>\(status.lastBackup.map { "The last backup was at \($0.readable)." } ?? "There is no backup yet.")</p></div>
      <p>A backup holds every report and photo, and the depot's secret keys. Use a disk that stays locked away, never one that goes to the field.</p>
      \(backup)\(jobPanel)</section>
      <section><h2>For an auditor</h2><p>The depot's fingerprint is <code>\(depot.signingKey.fingerprint)</code></p>
      <div class="buttons"><a class="button" href="sheet">The fingerprint sheet</a><a class="button" href="downloads">Evidence packages</a></div></section></div>
      <h2>Settings</h2><form method="post" action="settings" class="filling">\(try settingFields())<button class="primary">Save the settings</button></form>
      """)
  }

  /// The same disk gets the same folder each time, so that only what is new is copied.
  func startBackup() throws -> Response {
    let folder = try console.sticks.chosen(in: request)[0] / "satchel-backup-\(depot.id.short)"
    return try startJob(shownAt: "upkeep", caution: Job.stickCaution) { depot in
      let result = try depot.backups.backUp(to: folder)
      let text =
        "The backup is in \(folder.name) on \(folder.folder.name), with \(result.photos.counted("photo"))."
      return
        "\(Parts.stickOutcome(nil, text, warnings: result.warnings))\(Parts.warnings(result.warnings))"
    }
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
        ? Parts.select(title, name: key, options: [("true", "Yes"), ("false", "No")], chosen: text)
        : Parts.input(title, name: key, value: text, isRequired: true)
    }
  }

  func saveSettings() throws -> Response {
    let changed = try settingTexts().compactMap { key, text, _ in
      request.filled(key).flatMap { $0 == text ? nil : (key, $0) }
    }
    guard !changed.isEmpty else {
      return go(to: "upkeep", saying: "The settings are as they were.")
    }
    _ = try depot.settings.set(changed)
    return go(
      to: "upkeep", saying: "The settings are saved. They reach each device with its next receipt.")
  }

  func fingerprintSheet() throws -> Response {
    try show(
      "The fingerprint sheet",
      """
      <div class="paper filling"><h2>Satchel depot key</h2><dl><dt>Depot</dt><dd><bdi>\(depot.name)</bdi></dd><dt>ID</dt><dd><code>\(depot.id)</code></dd>
      <dt>Fingerprint</dt><dd><code>\(depot.signingKey.fingerprint)</code></dd><dt>Public key</dt><dd><code>\(depot.signingKey)</code></dd></dl>
      <p>Keep this sheet apart from any evidence package. To check that a package is from this depot, give this fingerprint to
      Satchel's verifier, or follow <code>verify.txt</code> in the package.</p>
      <p class="blank">Handed over by</p><p class="blank">Date</p><p class="blank">Signature</p></div>
      <button type="button" class="primary" data-print>Print it</button>
      """)
  }
}
