import Foundation
import SatchelCore
import SatchelPlatform
import Synchronization
import Testing

/// A TCP connection on the loopback address.
final class Connection {
  private let descriptor: Int32

  init(_ descriptor: Int32) { self.descriptor = descriptor }

  convenience init(to url: String) throws {
    self.init(socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0))
    var address = Self.loopback(try #require(url.split(separator: ":").last.flatMap { UInt16($0) }))
    try #require(Self.with(&address) { connect(descriptor, $0, 16) } == 0)
  }

  deinit { close(descriptor) }

  /// A socket with a port of its own, on which nothing answers until `listen` is called.
  static func unanswered() throws -> (Int32, url: String) {
    let descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    var address = loopback(0)
    var length = socklen_t(16)
    try #require(
      with(&address) { bind(descriptor, $0, 16) + getsockname(descriptor, $0, &length) } == 0)
    return (descriptor, "http://127.0.0.1:\(address.sin_port.bigEndian)")
  }

  func write(_ bytes: Bytes) { _ = send(descriptor, bytes, bytes.count, Int32(MSG_NOSIGNAL)) }

  /// One request or response, which must give its length.
  func readMessage() -> Bytes {
    var all = Bytes()
    var piece = Bytes(repeating: 0, count: 1 << 16)
    var end: Int?
    while all.count < end ?? .max, case let count = read(descriptor, &piece, piece.count), count > 0
    {
      all += piece[..<count]
      guard end == nil, let head = all.firstIndex(of: [13, 10, 13, 10]) else { continue }
      end =
        head + 4
        + (Bytes(all[..<head]).text.firstMatch(of: /(?im)^content-length: (\d+)/).flatMap {
          Int($0.1)
        } ?? 0)
    }
    return all
  }

  private static func loopback(_ port: UInt16) -> sockaddr_in {
    sockaddr_in(
      sin_family: sa_family_t(AF_INET), sin_port: port.bigEndian,
      sin_addr: in_addr(s_addr: INADDR_LOOPBACK.bigEndian),
      sin_zero: (0, 0, 0, 0, 0, 0, 0, 0))
  }

  private static func with(
    _ address: inout sockaddr_in, _ call: (UnsafeMutablePointer<sockaddr>) -> Int32
  ) -> Int32 {
    withUnsafeMutablePointer(to: &address) {
      $0.withMemoryRebound(to: sockaddr.self, capacity: 1, call)
    }
  }
}

/// Stands between a client and a server, and spoils the first requests as it is told. Nil lets one pass.
final class FaultyProxy: Sendable {
  enum Fault {
    /// The depot gets the request and answers it, but the client hears nothing.
    case cutAfterCommit
    /// The depot hears nothing, and the client gets this status line and these headers.
    case answer(String, body: String = "<html/>")
    /// The server gets the request with its last byte changed.
    case garble
  }

  private final class Log: Sendable { let times = Mutex<[Date]>([]) }

  let url: String
  private let listener: Int32
  private let log = Log()

  init(to depot: String, _ faults: [Fault?]) throws {
    (listener, url) = try Connection.unanswered()
    try #require(listen(listener, 8) == 0)
    runInBackground { [listener, log] in
      defer { close(listener) }
      var faults = faults[...]
      while case let descriptor = accept(listener, nil, nil), descriptor >= 0 {
        // A process that a test starts meanwhile must not keep it open.
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        let client = Connection(descriptor)
        var request = client.readMessage()
        let fault = faults.popFirst() ?? nil
        log.times.withLock { $0.append(Date()) }
        if case .garble = fault { request[request.count - 1] ^= 1 }
        if case .answer(let head, let body) = fault {
          client.write(
            Bytes(
              "HTTP/1.1 \(head)\r\nContent-Length: \(body.utf8.count)\r\nConnection: close\r\n\r\n\(body)"
            ))
        } else if let server = try? Connection(to: depot) {
          // As a proxy is asked, or as a server is.
          let start = ["/v1/", "/key/"].compactMap { request.firstIndex(of: Bytes($0)) }.min()
          server.write(
            start.map { Bytes(request.prefix("POST ".count)) + request[$0...] } ?? request)
          let reply = server.readMessage()
          let line = reply.firstIndex(of: [13, 10]) ?? 0
          if case .cutAfterCommit = fault { continue }
          client.write(reply[..<line] + Bytes("\r\nConnection: close") + reply[line...])
        }
      }
    }
  }

  deinit { shutdown(listener, Int32(SHUT_RDWR)) }

  /// When each request came.
  var requests: [Date] { log.times.withLock { $0 } }
}
