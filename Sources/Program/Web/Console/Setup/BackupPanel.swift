import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform

/// Backups, and the recovery sheet that opens them.
struct BackupPanel: ConsolePart {
  let screen: ConsoleScreen

  func backupPanel(last: Timestamp?) throws -> HTML {
    let state =
      last.map { tr("The last backup was at \($0.readable).") } ?? tr("There is no backup yet.")
    return """
      <section><h2>\(tr("Backup"))</h2><div data-fresh="backup"><p>\(state)</p>
      \(try depot.sheets.current().map(controls) ?? firstSheet)</div>\(console.job.panel(on: "upkeep"))</section>
      """
  }

  private var firstSheet: HTML {
    """
    <p>\(tr("This depot has no recovery sheet, which its backups need."))</p>
    \(Parts.button(tr("Make the recovery sheet"), posting: "recovery-sheet", kind: "primary"))
    """
  }

  private func controls(for sheet: RecoverySheet) -> HTML {
    let proof = Parts.input(tr("The code on the sheet, this once"), name: "code", isRequired: true)
    let form = console.sticks.chooser(
      allowingSeveral: false, posting: "backup", fields: sheet.isProven ? "" : proof,
      buttons: #"<button class="primary">\#(tr("Back up"))</button>"#)
    let warning = tr("Make a new recovery sheet? Every backup must then be made again.")
    let replace: HTML = """
      <details><summary>\(tr("The sheet is lost, or others have seen it"))</summary>
      <form method="post" action="recovery-sheet" data-confirm="\(warning)">
      \(Parts.input(tr("Its code, if you still have it. Devices then follow by themselves."), name: "former"))
      <div class="buttons"><button>\(tr("Make a new sheet"))</button></div></form></details>
      """
    return """
      <p>\(tr("A backup is encrypted, and the recovery sheet \(sheet.id) opens it. Keep the disk in another building."))</p>
      \(form)\(replace)
      """
  }

  /// The same disk gets the same folder each time, so that only what is new is copied.
  func startBackup() throws -> Response {
    let folder = try console.sticks.chosen(in: request)[0] / "satchel-backup-\(depot.id.short)"
    let code = try request.filled("code").map(RecoveryCode.init(typed:))
    return try screen.startJob(shownAt: "upkeep", on: [folder.folder]) { depot in
      let result = try depot.backups.backUp(to: folder, code: code)
      let text = tr(
        "The backup is in \(folder.name) on \(folder.folder.name), with \(result.photos, "photo")."
      )
      return
        "\(Parts.stickOutcome(nil, text, warnings: result.warnings))\(Parts.warnings(result.warnings))"
    }
  }

  /// Makes a sheet, and shows it this once.
  func newSheet() throws -> Response {
    try console.job.refuseIfRunning()
    let (code, warnings) = try depot.sheets.make(
      after: request.filled("former").map(RecoveryCode.init(typed:)))
    let facts = [
      (tr("ID"), code.sheetID), (tr("Fingerprint"), depot.signingKey.fingerprint),
      (tr("For the program age"), code.identity.file.text.trimmed),
    ].map { "<dt>\($0)</dt><dd><code>\($1)</code></dd>" as HTML }
    return try screen.show(
      tr("The recovery sheet"),
      Parts.notice(
        tr("Print this now, or copy the code by hand. It is not shown again."), kind: "warn"),
      """
      <div class="paper filling"><h2><bdi>\(depot.name)</bdi></h2><p>\(tr("Recovery code"))</p><p class="code" dir="ltr">\(code)</p>
      <p>\(tr("No backup of this depot opens without this code. Whoever has it and a backup can read every report."))</p>
      <p>\(tr("Lock it away, apart from this computer and from the backups. Keep a second copy in another building."))</p><dl>\(facts)</dl></div>
      <div class="buttons"><button type="button" class="primary" data-print>\(tr("Print it"))</button><a class="button" href="./">\(tr("Go on"))</a></div>
      """, "\(Parts.warnings(warnings))")
  }
}
