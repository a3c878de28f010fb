import Foundation
import SatchelCore
import SatchelPlatform
import Synchronization
import Testing

/// Loopback ports that nothing was listening on a moment ago.
private func freePorts(_ count: Int) throws -> [String] {
  let sockets = try (0..<count).map { _ in try Connection.unanswered() }
  for (descriptor, _) in sockets { close(descriptor) }
  return sockets.map { String($0.url.split(separator: ":")[2]) }
}

/// Asks every 20 ms, for up to a minute.
func waitUntil(_ what: @autoclosure () -> String, _ isDone: () throws -> Bool) throws {
  let deadline = Date() + 60
  while try !isDone() {
    try #require(Date() < deadline, "\(what())")
    usleep(20_000)
  }
}

/// Debian's PostgreSQL, in a folder of its own, on the loopback address. It asks for a password.
final class PostgresServer {
  static let password = "made-up-password"

  let scratch: Scratch
  private let port: String
  private let programs: Path
  private var running: Running?
  private var databaseCount = 0

  /// It refuses to run as root.
  private let asOwner =
    getuid() == 0 ? ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"] : []

  init() throws {
    scratch = try Scratch()
    port = try freePorts(1)[0]
    programs = try #require(disk.list(Path("/usr/lib/postgresql")).last) / "bin"
    try scratch.file("password", Self.password)
    if getuid() == 0 { try scratch.shell("chown -R postgres .") }
    let made = try scratch.run(
      asOwner + ["\(programs)/initdb", "-D", "data", "-U", "office", "--pwfile=password"]
        + ["-A", "scram-sha-256", "-E", "UTF8", "--no-sync"])
    try #require(made.status == 0, "\(made.errors)")
    try start()
  }

  deinit { stop() }

  func start() throws {
    let server = try Running(
      asOwner + ["\(programs)/postgres", "-D", "data", "-p", port, "-k", "", "-h", "127.0.0.1"],
      in: scratch.path)
    running = server
    try waitUntil(server.errorsSoFar) { server.errorsSoFar.contains("ready to accept") }
  }

  /// Kills all its processes at once, as a crash of its machine would.
  func crash() throws {
    guard let server = running else { return }
    server.send(SIGSTOP)
    let children = try scratch.shell("cat /proc/\(server.id)/task/\(server.id)/children")
      .split(separator: " ").compactMap { pid_t($0.trimmed) }
    for child in children { kill(child, SIGKILL) }
    server.stop()
    running = nil
    // It will not start again while one of them has its shared memory.
    try waitUntil("its processes live on") {
      try children.allSatisfy { try scratch.run(["cat", "/proc/\($0)/maps"]).bytes.isEmpty }
    }
  }

  func stop() {
    running?.send(SIGQUIT)
    _ = try? running?.finish()
    running = nil
  }

  /// Returns its URL.
  func newDatabase() throws -> String {
    databaseCount += 1
    try psql("CREATE DATABASE test\(databaseCount)", at: url(of: "postgres"))
    return url(of: "test\(databaseCount)")
  }

  /// The stock client's rows, with `|` between their cells.
  @discardableResult
  func psql(_ sql: String, at url: String, source: SourceLocation = #_sourceLocation) throws
    -> [String]
  {
    let result = try scratch.run(
      ["\(programs)/psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-c", sql, url],
      variables: ["PGPASSWORD": Self.password, "PGTZ": "UTC", "PGCLIENTENCODING": "UTF8"])
    try #require(result.status == 0, "\(result.errors)", sourceLocation: source)
    return result.output.split(separator: "\n").map(String.init)
  }

  /// Reads in what `pg_dump` wrote.
  func load(dump: Path, at url: String) throws {
    _ = try psql("\\i \(dump)", at: url)
  }

  private func url(of database: String) -> String {
    "postgresql://office@127.0.0.1:\(port)/\(database)"
  }
}

/// SeaweedFS, serving S3 on the loopback address. It checks every request's signature.
final class ObjectServer {
  static let keys = ["AWS_ACCESS_KEY_ID": "made-up-id", "AWS_SECRET_ACCESS_KEY": "made/up+secret"]
  private static let program = projectFolder / ".build/seaweedfs/bin/weed"
  /// Under CI a missing server fails the tests instead of skipping them.
  static let isWanted = disk.exists(program) || ProcessInfo.processInfo.environment["CI"] == "true"
  static let isNeeded = ConditionTrait.enabled(
    if: isWanted, "there is no SeaweedFS, which `make test` installs if it finds micromamba")

  let scratch: Scratch
  private let ports: [String]
  private var running: Running?
  private var prefixCount = 0

  var endpoint: String { "http://127.0.0.1:\(ports[0])" }

  init() throws {
    try #require(
      disk.exists(Self.program), "SeaweedFS is missing. `make test` needs micromamba for it.")
    scratch = try Scratch()
    ports = try freePorts(8)
    try start()
  }

  deinit { stop() }

  func start() throws {
    let names = ["s3", "master", "volume", "filer"].flatMap { ["-\($0).port", "-\($0).port.grpc"] }
    let server = try Running(
      [
        "\(Self.program)", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-filer",
        "-s3",
      ]
        + [
          "-master.peers=none", "-master.telemetry=false", "-s3.port.iceberg=0", "-volume.max=100",
        ]
        + ["-master.volumeSizeLimitMB=1024", "-volume.minFreeSpace=100MiB"]
        + ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]
        + zip(names, ports).map { "\($0)=\($1)" },
      in: scratch.path, variables: Self.keys)
    running = server
    try waitUntil(server.errorsSoFar) {
      try scratch.run(["curl", "-sf", "\(endpoint)/healthz"]).status == 0
    }
  }

  func stop() {
    running?.stop()
    running = nil
  }

  /// The URL of an unused place.
  func newPlace(through proxy: String? = nil) -> String {
    prefixCount += 1
    return "s3://photos/test/\(prefixCount)?endpoint=\(proxy ?? endpoint)"
  }
}

/// One of each server for all of a run's tests that do not stop them, since starting takes seconds.
enum SharedServers {
  private struct Both: @unchecked Sendable {
    var postgres: PostgresServer?
    var objects: ObjectServer?
  }

  private static let both: Mutex<Both> = {
    // Engines in this process find their secrets as the program does.
    for (name, value) in secrets { setenv(name, value, 1) }
    atexit { SharedServers.both.withLock { $0 = Both() } }
    return Mutex(Both())
  }()

  static let secrets = ObjectServer.keys.merging(["PGPASSWORD": PostgresServer.password]) { $1 }

  static func withPostgres<Value: Sendable>(_ body: (PostgresServer) throws -> Value) throws
    -> Value
  {
    try both.withLock { both in
      let server = try both.postgres ?? PostgresServer()
      both.postgres = server
      return try body(server)
    }
  }

  static func withObjects<Value: Sendable>(_ body: (ObjectServer) throws -> Value) throws -> Value {
    try both.withLock { both in
      let server = try both.objects ?? ObjectServer()
      both.objects = server
      return try body(server)
    }
  }
}
