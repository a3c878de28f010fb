import SatchelCore
import SatchelODK
import SatchelPlatform
import SatchelSync
import SatchelWeb

/// The screens, for a browser on the same machine, and the depot's sync routes.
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

  private static let console = Command(
    "depot serve", "Open the depot console in a browser, and the sync routes if asked",
    options: [port, media, tiles, listen]
  ) { call in
    let store = try call.storeFolder()
    let port = try chosenPort(call)
    var environment = Environment()
    environment.isCancelled = { Signals.wasInterrupted }
    let sync = try call.value(listen, expecting: "HOST:PORT, such as 127.0.0.1:8750", Endpoint.init)
      .map {
        try SyncServer(store: store, at: $0, environment: environment, log: Screen.warn)
      }
    defer { sync?.stop() }
    return try serve(
      Screens.console(
        store: store, clerk: call.clerk, sticksIn: call.path(media), tiles: call.path(tiles),
        port: port),
      syncUrl: sync?.url, call)
  }

  private static let field = Command(
    "device serve", "Open the field app in a browser, and serve phones if asked",
    options: [port, media, depot, phones]
  ) { call in
    let lock = try call.passphraseLock(isNew: false, mayPrompt: false)
    let endpoint = try call.value(
      phones, expecting: "HOST:PORT, such as \(PhoneSetup.usualEndpoint)", Endpoint.init)
    return try serve(
      Screens.field(
        store: call.storeFolder(), keyStorage: lock, sticksIn: call.path(media),
        depot: call[depot].map(call.depotAddress),
        phones: endpoint.map { ($0, Screen.warn) }, port: chosenPort(call)), call)
  }

  private static func chosenPort(_ call: Invocation) throws -> Int {
    try call.value(port, expecting: "a number from 0 to 65535") { UInt16($0).map(Int.init) } ?? 0
  }

  private static func serve(_ screens: Screens, syncUrl: String? = nil, _ call: Invocation)
    -> Outcome
  {
    Outcome(.sparse(["url": screens.url, "syncUrl": syncUrl, "phonesUrl": screens.phonesURL])) {
      screen in
      screen.summary("Open this address in a browser on this machine. It works once. Ctrl-C stops.")
      screen.line(screens.url)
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
    while !Signals.wasInterrupted { call.environment.sleep(.milliseconds(200)) }
    screens.stop()
    return .alreadyPrinted
  }
}
