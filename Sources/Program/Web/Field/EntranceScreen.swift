import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelFormat
import SatchelPlatform

/// The field app before a store is open: enrolling, choosing an account, and unlocking.
struct EntranceScreen {
  let app: FieldApp
  let request: Request

  /// Nil unless one of these pages is asked for.
  func respond() throws -> Response? {
    switch (request.method, request.page) {
    case ("POST", "unlock"): try unlock(chosenStore(), by: request["passphrase"] ?? "")
    case ("GET", "forgotten"): try forgottenPage(for: chosenStore())
    case ("POST", "forgotten"): try copyForRescue(chosenStore())
    case _ where !app.frame.isFromIcon: nil
    case ("GET", "accounts"): accountsPage()
    case ("POST", "accounts"): try enter(chosenStore())
    case ("GET", "enrol"): enrolPage()
    case ("POST", "enrol"): try enrol()
    default: nil
    }
  }

  /// What any other request gets.
  ///
  /// - Parameter store: The one that is open behind the screens, if any is.
  func whileShut(_ store: Path?) throws -> Response {
    guard request.headers["x-satchel"] == nil, request.page != "strip" else {
      throw SatchelError(.storeLocked, tr("The store is locked."), hint: tr("Reload the page."))
    }
    if let store { return unlockPage(for: store) }
    guard app.frame.isFromIcon else { return unlockPage(for: app.stores.first) }
    let stores = app.stores.all()
    return try stores.isEmpty ? enrolPage() : stores.count > 1 ? accountsPage() : enter(stores[0])
  }

  private func show(_ title: String, _ body: HTML) -> Response {
    Response(app.frame.page(title, strip: "\(tr("Satchel"))", body: body, for: request))
  }

  // Accounts

  private func chosenStore() throws -> Path {
    guard app.frame.isFromIcon else { return app.stores.first }
    guard let store = app.stores.all().first(where: { $0.name == request["store"] }) else {
      throw SatchelError(
        .notFound, tr("That account is no longer on this computer."),
        hint: tr("Go back, and choose."))
    }
    return store
  }

  private func accountsPage() -> Response {
    // Whoever comes here may not be the one who unlocked it.
    app.screenLock.shut()
    let cards = app.stores.all().map { store -> HTML in
      let open = Parts.button(
        tr("Open"), posting: link("accounts", ["store": store.name]), kind: "primary")
      return "<li><h2><bdi>\(app.stores.name(of: store))</bdi></h2>\(open)</li>"
    }
    return show(
      tr("Who are you?"),
      #"<ul class="cards">\#(cards)</ul><div class="buttons"><a class="button" href="enrol">\#(tr("Add another person"))</a></div>"#
    )
  }

  private func enter(_ store: Path) throws -> Response {
    if let device = try app.device(), device.folder == store {
      return device.isLocked ? unlockPage(for: store) : Response(redirect: "./")
    }
    try app.job.refuseIfRunning()
    app.leaveAccount()
    do {
      try app.open(store, with: nil)
      return Response(redirect: "./")
    } catch let error as SatchelError where error.code == .storeLocked {
      return unlockPage(for: store)
    }
  }

  // The lock

  private func unlockPage(for store: Path, after failure: HTML = "") -> Response {
    let owner: HTML =
      #"<p><bdi>\#(app.frame.isFromIcon ? app.stores.name(of: store) : "")</bdi> · <a href="accounts">\#(tr("Somebody else"))</a></p>"#
    let back = request.method == "GET" ? request.link(changing: [:]) : request["back"]
    return show(
      tr("This device is locked"),
      """
      \(if: app.frame.isFromIcon, owner)\(failure)<form method="post" action="\(link("unlock", ["store": store.name, "back": back]))">\
      \(Parts.input(tr("Passphrase"), name: "passphrase", type: "password", isRequired: true))<button class="primary">\(tr("Unlock"))</button></form>
      <p><a href="\(link("forgotten", ["store": store.name]))">\(tr("I have forgotten it"))</a></p>
      """)
  }

  private func unlock(_ store: Path, by passphrase: String) throws -> Response {
    do {
      let lock = try PassphraseLock(passphrase)
      if try app.device()?.folder == store.absolute {
        // Only the screens were shut, and a job may be running behind them.
        _ = try DeviceEngine(opening: store, environment: app.environment) { lock }
        app.screenLock.open()
      } else {
        try app.job.refuseIfRunning()
        try app.open(store, with: lock)
      }
      return Response(redirect: request.pageToReturnTo)
    } catch {
      return unlockPage(for: store, after: Parts.failure(SatchelError(error)))
    }
  }

  private func forgottenPage(for store: Path) -> Response {
    let chooser = app.sticks.chooser(
      allowingSeveral: false, posting: link("forgotten", ["store": store.name]),
      buttons: #"<button class="primary">\#(tr("Copy my work to this stick"))</button>"#)
    let words = tr("Nothing is lost. The depot can open a copy of your work, and nobody else can.")
    return show(tr("A forgotten passphrase"), "<p>\(words)</p>\(chooser)")
  }

  private func copyForRescue(_ store: Path) throws -> Response {
    try app.job.refuseIfRunning()
    _ = try RescueCopy.write(of: store, to: app.sticks.chosen(in: request)[0], app.environment)
    let words = tr("Send the stick to the depot, and ask for a new invite.")
    return show(
      tr("A forgotten passphrase"),
      #"\#(Parts.stickOutcome(nil, words, warnings: []))<a class="button" href="./">\#(tr("Go on"))</a>"#
    )
  }

  // Enrolling

  private func enrolPage(after failure: HTML = "") -> Response {
    let chooser = InviteChooser(app.sticks, request)
    if let absence = chooser.absence(lookingAgainAt: "enrol") {
      return show(tr("Welcome to Satchel"), "\(failure)\(absence)")
    }
    return show(
      tr("Welcome to Satchel"),
      """
      \(failure)<form method="post" action="enrol">\(chooser.fields)
      <h2>\(tr("Lock your reports"))</h2>
      <p>\(tr("With a passphrase, a thief cannot read them. If you forget it, only the depot can rescue them."))</p>
      \(Parts.passphraseFields)<p>\(Parts.tick(tr("Do not lock them"), name: "open", isOn: request["open"] != nil))</p>
      <button class="primary">\(tr("Start work"))</button></form>
      """)
  }

  private func enrol() throws -> Response {
    do {
      try app.job.refuseIfRunning()
      let passphrase = try request.newPassphrase()
      guard (passphrase == nil) == (request["open"] != nil) else {
        throw SatchelError.invalid(
          tr("Either give a passphrase, or choose not to lock them."),
          hint: tr("Give a few words that are hard to guess."))
      }
      let (invite, code) = try InviteChooser(app.sticks, request).chosen()
      let device = try DeviceCreator(in: app.stores.unused(), environment: app.environment).enrol(
        invite: invite, code: code,
        keyStorage: passphrase.map { try PassphraseLock($0) })
      try app.use(device)
      return Response(redirect: "./")
    } catch {
      return enrolPage(after: Parts.failure(SatchelError(error)))
    }
  }
}
