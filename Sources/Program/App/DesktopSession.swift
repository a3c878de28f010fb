import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelProcess
import SatchelStorage

/// Lets a second press on the icon into the screens that the first one started.
///
/// The running screens hold a lock, and keep their next unused address in a file that only this
/// user can read. When that file goes, as at logout or after an update, they stop.
package final class DesktopSession {
  private let lock: FileLock
  private let record: Path
  private let signpost: Path
  private let environment: Environment
  private var published: String?

  package init(for store: Path, _ environment: Environment) throws {
    // Beside the store only where there is no login session, since that disk may be full.
    let folder =
      Variables.path("XDG_RUNTIME_DIR").map { $0 / "satchel" } ?? store.absolute
      .folder / ".satchel-running"
    try environment.files.makeFolders(folder, isPrivate: true)
    let name = Digest(of: Bytes(store.absolute.description)).short
    lock = FileLock(folder / "\(name).lock")
    record = folder / "\(name).json"
    signpost = folder / "\(name).html"
    self.environment = environment
  }

  /// Runs `serve`, or else `join` with the address of screens that are running.
  package func run<Value>(_ serve: () throws -> Value, orJoin join: (String) -> Value) throws
    -> Value
  {
    while true {
      let served = try lock.holdingIfFree {
        try environment.files.remove(record)
        defer { try? environment.files.removeDurably([record, signpost]) }
        return try serve()
      }
      if let served { return served }
      if let running = try? JSONValue(parsing: environment.files.read(record)),
        let url = running["url"]?.string
      {
        if running["program"]?.string == Self.program { return join(url) }
        try environment.files.remove(record)
      }
      try environment.wait(.milliseconds(100), as: tr("Waiting for another Satchel command"))
    }
  }

  package func publish(_ url: String) throws {
    guard url != published else { return }
    try environment.writeWhole(
      JSONValue.record(["url": url, "program": Self.program]).line, to: record, replacing: true,
      isPrivate: true)
    published = url
  }

  /// Writes a private page that leads to an address, for a browser to open. Every user of this
  /// machine can read a program's arguments, so the address itself must not be one.
  package func page(leadingTo url: String) throws -> Path {
    // Not translated: it is gone before anyone can read it.
    let page: HTML = """
      <!DOCTYPE html>
      <meta charset="utf-8"><meta http-equiv="refresh" content="0; url=\(url)"><a href="\(url)">Satchel</a>
      """

    try environment.writeWhole(page.bytes, to: signpost, replacing: true, isPrivate: true)
    return signpost
  }

  package var isWanted: Bool { environment.files.exists(record) }

  /// It differs after an update, whether by the kit or by the package.
  private static let program = "\(AppVersion.current) \(ThisProcess.program?.description ?? "")"
}
