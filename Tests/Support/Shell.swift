import Foundation
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

/// The built program, which lies beside the test runner.
let program = Path(CommandLine.arguments[0]).absolute.folder / "satchel"

/// The Python that `make test` sets up, with the packages in Tools/requirements.txt.
let python = projectFolder / ".build/python/bin/python"

/// A real process, with its output in files so that no pipe can fill. Foundation's `Process` would
/// wait for the daemons that mounting leaves behind.
final class Running {
  private(set) var id = pid_t()
  private let scratch: Scratch

  init(_ arguments: [String], in folder: Path, input: Bytes = [], variables: [String: String] = [:])
    throws
  {
    scratch = try Scratch()
    let path =
      "\(program.folder):\(ProcessInfo.processInfo.environment["PATH"] ?? ""):/usr/sbin:/sbin"
    let settings = ["PATH": path, "HOME": folder.description, "LOGNAME": "clerk", "LC_ALL": "C"]
      .merging(variables) { $1 }
    let words =
      (["env", "--default-signal", "-C", "\(folder)"] + settings.map { "\($0)=\($1)" } + arguments)
      .map { strdup($0) }
    var actions = posix_spawn_file_actions_t()
    var attributes = posix_spawnattr_t()
    var noSignals = sigset_t()
    posix_spawn_file_actions_init(&actions)
    posix_spawnattr_init(&attributes)
    posix_spawnattr_setsigmask(&attributes, &noSignals)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK))
    defer {
      posix_spawn_file_actions_destroy(&actions)
      for word in words { free(word) }
    }
    for (number, name) in zip(Int32(0)..., ["in", "out", "err"]) {
      posix_spawn_file_actions_addopen(
        &actions, number, "\(try scratch.file(name, number == 0 ? input : []))", O_RDWR, 0)
    }
    let status = posix_spawn(&id, "/usr/bin/env", &actions, &attributes, words + [nil], [nil])
    try #require(status == 0)
  }

  var errorsSoFar: String { (try? (scratch.path / "err").bytes.text) ?? "" }
  var outputSoFar: String { (try? (scratch.path / "out").bytes.text) ?? "" }

  func send(_ signal: Int32) { kill(id, signal) }

  func stop() {
    send(SIGKILL)
    _ = try? finish()
  }

  /// A process that hangs is killed, so that its test fails instead of hanging too.
  @discardableResult
  func finish() throws -> Finished {
    var status: Int32 = 0
    let deadline = Date() + 120
    while waitpid(id, &status, WNOHANG) == 0 {
      if Date() > deadline { send(SIGKILL) }
      usleep(1000)
    }
    return Finished(
      status: Int(status & 0x7f == 0 ? status >> 8 : -(status & 0x7f)),
      bytes: try (scratch.path / "out").bytes, errors: try (scratch.path / "err").bytes.text)
  }
}

struct Finished {
  /// Negative for a signal.
  let status: Int
  let bytes: Bytes
  let errors: String

  var output: String { bytes.text }
  var json: JSONValue { get throws { try JSONValue(parsing: bytes) } }
}

extension Scratch {
  @discardableResult
  func run(_ arguments: [String], input: Bytes = [], variables: [String: String] = [:]) throws
    -> Finished
  {
    try Running(arguments, in: path, input: input, variables: variables).finish()
  }

  /// Runs a script that must succeed, and returns its output.
  @discardableResult
  func shell(_ script: String, at source: SourceLocation = #_sourceLocation) throws -> String {
    let result = try run(["bash", "-euo", "pipefail", "-c", script])
    try #require(
      result.status == 0, "\(script)\n\(result.output)\(result.errors)", sourceLocation: source)
    return result.output
  }

  /// The files under some folders that hold any of these texts. Another process reads them, since
  /// closing a database's file here would drop SQLite's locks on it.
  func files(in folders: Path..., holding texts: [String]) throws -> [String] {
    let result = try run(
      ["grep", "-rlaFf", "-"] + folders.map(\.description),
      input: Bytes(texts.joined(separator: "\n")))
    try #require(result.status < 2, "\(result.errors)")
    return result.output.split(separator: "\n").map(String.init)
  }

  /// `depot …`, `device …` and `archive …` use the stores of those names in this folder.
  func start(_ words: String, _ more: [String] = [], variables: [String: String] = [:]) throws
    -> Running
  {
    let stores = [
      "SATCHEL_DEPOT": "depot", "SATCHEL_DEVICE": "device", "SATCHEL_ARCHIVE": "archive",
      "SATCHEL_RECOVERY_CODE": World.recoveryCode.description,
    ]
    return try Running(
      ["satchel"] + words.split(separator: " ").map(String.init) + more, in: path,
      variables: stores.merging(variables) { $1 })
  }

  /// Runs the program with `--json`, and checks its exit status.
  @discardableResult
  func satchel(
    _ words: String, _ more: String..., status: Int = 0, variables: [String: String] = [:],
    at source: SourceLocation = #_sourceLocation
  ) throws -> JSONValue {
    let result = try start(words, more + ["--json"], variables: variables).finish()
    try #require(
      result.status == status, "\(words): \(result.output)\(result.errors)", sourceLocation: source)
    return try result.json
  }

  /// A depot with the test form and one enrolled device, made by the program.
  func setUpByCommands(form: String = World.form) throws {
    try file("form.json", form)
    _ = try folder("stick")
    try file("recovery-code", satchel("depot init --name Test").get("recoveryCode") as String)
    try satchel("depot form add form.json")
    try satchel(
      "device init --no-lock --invite north.invite --code",
      satchel("depot invite north --out north.invite").get("code"))
  }
}

extension JSONValue {
  func list(_ key: String) throws -> [JSONValue] { try get(key) }
  func column(_ key: String, _ field: String) throws -> [String] {
    try list(key).map { $0[field]?.string ?? $0[field]?.description ?? "absent" }
  }
  var errorCode: String? { self["error"]?["code"]?.string }
}
