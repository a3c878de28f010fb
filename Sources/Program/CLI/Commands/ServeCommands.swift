import SatchelApp
import SatchelCore
import SatchelPlatform
import SatchelProcess
import SatchelSync
import SatchelWeb

/// The screens, and the depot's sync routes.
enum ServeCommands {
  static let all = [console, field]

  private static let port = Option(
    "--port PORT", "The port on 127.0.0.1 (default: 0, which picks one)")
  private static let media = Option(
    "--media DIR", "Offer the folders in DIR as sticks (default: what is mounted under /media)")

  private static let tiles = Option("--tiles FILE", "An MBTiles file for the map's background")
  private static let listen = Option(
    "--sync HOST:PORT", "Also take work over a network, on that address (port 0 picks one)")
  private static let depot = Option(
    "--sync URL", "Also sync with the depot at that address, at launch and on demand")

  private static let phones = Option(
    "--phones HOST:PORT",
    "Also serve ODK Collect on that address, such as \(PhoneSetup.usualEndpoint)")

  private static let lan = Option(
    "--lan HOST:PORT",
    "Also serve browsers on the local network, over TLS, and mount sticks as they appear")
  private static let certificate = Option(
    "--certificate FILE", "For --lan, in PEM (default: one that Satchel makes)")
  private static let certificateKey = Option(
    "--certificate-key FILE", "Its key, if that is not in the same file")
  private static let open = Option(
    "--open",
    "Start as the icon does: open the browser, join screens that are running, and offer to make the store"
  )

  private static let console = Command(
    "depot serve", "Open the depot console in a browser, and the sync routes if asked",
    options: [port, media, tiles, listen, lan, certificate, certificateKey, open]
  ) { call in
    let store = try call.storeFolder()
    let setup = try setup(call)
    let endpoint = try call.value(
      listen, expecting: "HOST:PORT, such as 127.0.0.1:8750", Endpoint.init)
    return try once(call) { desktop in
      var environment = Environment()
      environment.isCancelled = { Signals.wasInterrupted }
      let sync = try endpoint.map {
        try SyncServer(store: store, at: $0, environment: environment, log: Screen.warn)
      }
      defer { sync?.stop() }
      let screens = try Screens.console(
        store: store, clerk: call.clerk, tiles: call.path(tiles), setup)
      return try serve(screens, syncUrl: sync?.url, on: desktop, call)
    }
  }

  private static let field = Command(
    "device serve", "Open the field app in a browser, and serve phones if asked",
    options: [port, media, depot, phones, lan, certificate, certificateKey, open]
  ) { call in
    let lock = try call.passphraseLock(isNew: false, mayPrompt: false)
    let setup = try setup(call)
    let endpoint = try call.value(
      phones, expecting: "HOST:PORT, such as \(PhoneSetup.usualEndpoint)", Endpoint.init)
    return try once(call) { desktop in
      let screens = try Screens.field(
        store: call.storeFolder(), keyStorage: lock, depot: call[depot].map(call.depotAddress),
        phones: endpoint, setup)
      return try serve(screens, on: desktop, call)
    }
  }

  private static func setup(_ call: Invocation) throws -> Screens.Setup {
    var setup = Screens.Setup()
    setup.port =
      try call.value(port, expecting: "a number from 0 to 65535") { UInt16($0).map(Int.init) } ?? 0
    setup.media = call.path(media)
    setup.isFromIcon = call.has(open)
    setup.log = Screen.warn
    setup.lan = try call.value(
      lan, expecting: "HOST:PORT, such as 192.168.1.20:8752", Endpoint.init)
    guard call.has(certificate) || call.has(certificateKey) else { return setup }
    guard setup.lan != nil, let path = call.path(certificate) else {
      throw call.command.misuse("A certificate needs --lan and --certificate.")
    }
    let files = call.environment.files
    setup.certificate = try Certificate(
      chain: files.read(path), key: files.read(call.path(certificateKey) ?? path))
    return setup
  }

  /// From an icon, screens that are already running for this store are opened in place of new ones.
  private static func once(_ call: Invocation, start: (DesktopSession?) throws -> Outcome) throws
    -> Outcome
  {
    guard call.has(open) else { return try start(nil) }
    let desktop = try DesktopSession(for: call.storeFolder(), call.environment)
    return try desktop.run {
      try start(desktop)
    } orJoin: { url in
      Outcome(.record(["url": url]), warnings: openBrowser(at: url, on: desktop)) {
        $0.summary(
          "The screens are already running, with the options that they were started with. This address works once."
        )
        $0.line(url)
      }
    }
  }

  private static func openBrowser(at url: String, on desktop: DesktopSession) -> [Warning] {
    do {
      try ChildProcess.launch(["xdg-open", "\(desktop.page(leadingTo: url))"])
      return []
    } catch {
      return [
        Warning(
          .notFound, "No browser was opened, since xdg-open did not start.",
          remedy: .advice("Install xdg-utils, or open the address yourself."))
      ]
    }
  }

  private static func serve(
    _ screens: Screens, syncUrl: String? = nil, on desktop: DesktopSession?, _ call: Invocation
  ) throws -> Outcome {
    defer { screens.stop() }
    let url = screens.url
    try desktop?.publish(url)
    let warnings = desktop.map { openBrowser(at: url, on: $0) } ?? []
    let lan = screens.lan.address
    let isField = call.command.words[0] == "device"
    let joinUrl =
      lan != nil && isField ? try screens.lan.staff.add(Staff.teamLeader, as: .manager).url : nil
    Outcome(
      .sparse([
        "url": url, "syncUrl": syncUrl, "phonesUrl": screens.phonesURL, "lanUrl": lan?.url,
        "certificateFingerprint": lan?.certificateFingerprint, "joinUrl": joinUrl,
      ]), warnings: warnings
    ) {
      screen in
      screen.summary("Open this address in a browser on this machine. It works once. Ctrl-C stops.")
      screen.line(url)
      if let lan {
        screen.summary(
          isField
            ? "A browser on this network joins by this link, which works once. `satchel device link` makes another."
            : "Colleagues on this network work here. `satchel depot staff add NAME` makes each a link."
        )
        screen.line(joinUrl ?? lan.url)
        screen.summary(
          "The certificate's SHA-256 fingerprint, which a browser shows when it warns:")
        screen.line(lan.certificateFingerprint)
      }
      if let phonesURL = screens.phonesURL {
        screen.summary("Phones on this network are served here. Set each up on the page Phones.")
        screen.line(phonesURL)
      }
      guard let syncUrl else { return }
      screen.summary(
        "Devices and apps sync with this address. It has no TLS: put a reverse proxy in front of it."
      )
      screen.line(syncUrl)
    }.print(asJSON: call.has(.json), isQuiet: call.has(.quiet))
    for turn in 0... {
      guard !Signals.wasInterrupted, !screens.isClosed, desktop?.isWanted ?? true else { break }
      if turn.isMultiple(of: 5) { screens.tendSticks() }
      // A full disk must not end the screens. It is tried again.
      try? desktop?.publish(screens.url)
      call.environment.sleep(.milliseconds(200))
    }
    // So that the last page can still fetch its style.
    if screens.isClosed { call.environment.sleep(.milliseconds(500)) }
    return .alreadyPrinted
  }
}
