import Glibc
import SatchelCore
import SatchelWeb

/// The screens, for a browser on the same machine.
enum ServeCommands {
  static let all = [console, field]

  private static let port = Option(
    "--port PORT", "The port on 127.0.0.1 (default: 0, which picks one)")
  private static let media = Option(
    "--media DIR", "Offer the folders in DIR as sticks (default: what is mounted under /media)")

  private static let console = Command(
    "depot serve", "Open the depot console in a browser", options: [port, media]
  ) { call in
    try serve(
      Screens.console(
        store: call.storeFolder(), clerk: call.clerk, sticksIn: call.path(media),
        port: chosenPort(call)), call)
  }

  private static let field = Command(
    "device serve", "Open the field app in a browser", options: [port, media]
  ) { call in
    let lock = try call.passphraseLock(isNew: false, mayPrompt: false)
    return try serve(
      Screens.field(
        store: call.storeFolder(), keyStorage: lock, sticksIn: call.path(media),
        port: chosenPort(call)), call)
  }

  private static func chosenPort(_ call: Invocation) throws -> Int {
    try call.value(port, expecting: "a number from 0 to 65535") { UInt16($0).map(Int.init) } ?? 0
  }

  private static func serve(_ screens: Screens, _ call: Invocation) -> Outcome {
    Outcome(.record(["url": screens.url])) { screen in
      screen.summary("Open this address in a browser on this machine. It works once. Ctrl-C stops.")
      screen.line(screens.url)
    }.print(asJSON: call.has(.json), isQuiet: call.has(.quiet))
    while !Signals.wasInterrupted { usleep(200_000) }
    screens.stop()
    return .alreadyPrinted
  }
}
