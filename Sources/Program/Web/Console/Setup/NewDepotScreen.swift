import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform

/// The console while there is no store: it makes a depot, or restores one.
struct NewDepotScreen {
  let console: Console
  let request: Request

  func make() throws -> Response {
    try console.job.refuseIfRunning()
    let depot = try DepotCreator(in: console.store, environment: console.environment).create(
      name: request.require("name"))
    let screen = ConsoleScreen(console: console, depot: depot, request: request)
    return try BackupPanel(screen: screen).newSheet()
  }

  private var backups: [Path] {
    console.sticks.contents().filter { console.environment.files.exists($0 / "backup.json") }
  }

  func page() -> Response {
    let offers = backups.map { backup -> HTML in
      let secret: HTML =
        switch BackupFolder(backup, console.environment).secret {
        case .recoveryCode: Parts.input(tr("Recovery code"), name: "code", isRequired: true)
        case .passphrase:
          Parts.input(tr("Passphrase"), name: "passphrase", type: "password", isRequired: true)
        case nil: ""
        }
      return """
        <form method="post" action="\(link("restore", ["backup": backup]))">\(secret)\
        <button>\(tr("Restore \(backup.name)"))</button></form>
        """
    }
    let body: HTML = """
      <p>\(tr("This computer has no depot yet. The depot takes in the sticks from the field, and keeps every report."))</p>
      <div class="panels"><section><h2>\(tr("A new depot"))</h2><form method="post" action="make">
      \(Parts.input(tr("Its name, such as that of your office"), name: "name", isRequired: true))
      <div class="buttons"><button class="primary">\(tr("Make the depot"))</button></div></form></section>
      <section><h2>\(tr("From a backup"))</h2>
      <p>\(tr("If you had a depot, do not make a new one: your devices know only the old. Plug in the disk with its backup."))</p>
      <div class="buttons">\(offers)<a class="button" href="./">\(tr("Look again"))</a></div></section>
      <section><h2>\(tr("For an auditor"))</h2><p>\(tr("Checking an evidence package needs no depot."))</p>
      <div class="buttons"><a class="button" href="verify">\(tr("Check a package"))</a></div></section></div>
      \(console.job.panel(on: "./"))
      """
    return Response(
      console.frame.page(tr("Welcome to Satchel"), side: "depot", body: body, for: request))
  }

  func startRestoring() throws -> Response {
    let backup = try request.offered("backup", among: backups)
    let seal = try request["passphrase"].map { try PassphraseSeal($0) }
    let code = try request.filled("code").map(RecoveryCode.init(typed:))
    try console.job.startOrRefuse(console.environment, Job.Subject(page: "./")) {
      [store = console.store] environment in
      let (depot, _, backedUp) = try DepotCreator(in: store, environment: environment).restore(
        from: backup, code: code, passphrase: seal)
      let advice = DepotCreator.loss(since: backedUp)
      let warnings = try depot.questions.open().map(\.warning) + [DepotCreator.erasureWarning]
      return
        #"\#(Parts.notice(tr("✓ The depot is restored."), advice, kind: "good"))\#(Parts.warnings(warnings))<p><a class="button" href="upkeep#keys">\#(tr("Go on"))</a></p>"#
    }
    return Response(redirect: "./")
  }
}
