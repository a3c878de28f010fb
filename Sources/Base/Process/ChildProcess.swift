import Glibc
import SatchelCore
import SatchelPlatform

/// Runs other programs. No shell is involved.
package enum ChildProcess {
  package struct Ending {
    package let isSuccess: Bool
    package let output: Bytes
    package let errors: Bytes
  }

  /// Runs one to its end, with no variable but `PATH`. Its input and output are files in memory, so
  /// neither side can wait for the other.
  ///
  /// - Parameters:
  ///   - arguments: The first names the program, which is looked for on the `PATH`.
  ///   - input: Its standard input.
  ///   - seconds: It is killed once it has run for longer.
  ///   - environment: It is killed too if that is cancelled.
  /// - Throws: `notFound` if there is no such program.
  package static func run(
    _ arguments: [String], input: Bytes, within seconds: Limit, _ environment: Environment
  ) throws -> Ending {
    let streams = try ["input", "output", "errors"].map(Descriptor.init(inMemory:))
    try input.withUnsafeBytes { try streams[0].write($0, at: 0) }
    let id = try start(
      arguments, streams, variables: ["PATH=\(Variables.text("PATH") ?? "/usr/bin:/bin")"])
    var status: Int32 = 0
    let started = ContinuousClock.now
    do {
      while waitpid(id, &status, WNOHANG) == 0 {
        try environment.stopIfCancelled()
        try seconds.check(Int(started.duration(to: .now).components.seconds))
        usleep(5000)
      }
    } catch {
      kill(id, SIGKILL)
      waitpid(id, nil, 0)
      throw error
    }
    return try Ending(
      isSuccess: status == 0, output: streams[1].contents(limit: .inputBytes),
      errors: streams[2].contents(limit: .inputBytes))
  }

  /// Starts a program of the person's desktop, with all their variables, and leaves it running.
  package static func launch(_ arguments: [String]) throws {
    let nothing = try Descriptor(Path("/dev/null"), for: .updating)
    let variables = (0...).lazy.map { environ[$0] }.prefix { $0 != nil }.compactMap {
      $0.map { String(cString: $0) }
    }
    let id = try start(arguments, [nothing, nothing, nothing], variables: Array(variables))
    runInBackground { waitpid(id, nil, 0) }
  }

  private static func start(_ arguments: [String], _ streams: [Descriptor], variables: [String])
    throws -> pid_t
  {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    let words = arguments.map { strdup($0) }
    let settings = variables.map { strdup($0) }
    defer {
      posix_spawn_file_actions_destroy(&actions)
      for word in words + settings { free(word) }
    }
    for (number, stream) in streams.enumerated() {
      posix_spawn_file_actions_adddup2(&actions, stream.number, Int32(number))
    }
    var id: pid_t = 0
    let failure = posix_spawnp(&id, arguments[0], &actions, nil, words + [nil], settings + [nil])
    guard failure == 0 else {
      throw Errno(failure).error(.run, Path(arguments[0]))
    }
    return id
  }

}
