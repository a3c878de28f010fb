internal import CMicroHTTPD
import Glibc
import SatchelCore

/// What answers requests. It is called on many threads at once.
protocol Service: Sendable {
  /// Decides from the head alone, so that nobody's body is read before they are let in.
  func admit(_ request: Request, port: Int) -> Admission
  func respond(to request: Request) -> Response
}

enum Admission {
  case answered(Response)
  case admitted(maxBodyBytes: Int)
}

/// libmicrohttpd on the loopback address, with a thread for each connection.
final class HTTPServer {
  private(set) var port = 0
  private let service: any Service
  private var daemon: OpaquePointer?

  private final class Exchange {
    var request: Request
    var body = Bytes()
    let maxBodyBytes: Int

    init(_ request: Request, maxBodyBytes: Int) {
      (self.request, self.maxBodyBytes) = (request, maxBodyBytes)
    }
  }

  /// Carries a Swift value through a C callback.
  private final class Box<Value> {
    var value: Value
    init(_ value: Value) { self.value = value }
  }

  /// - Parameter port: Zero picks a free one.
  init(port wanted: Int, service: any Service) throws {
    self.service = service
    let socket = try listen(on: wanted)
    let onRequest: MHD_AccessHandlerCallback = {
      server, connection, path, method, _, data, size, state in
      guard let server, let path, let method, let size, let state else { return .NO }
      let piece = UnsafeRawBufferPointer(start: data, count: size.pointee)
      size.pointee = 0
      return Unmanaged<HTTPServer>.fromOpaque(server).takeUnretainedValue()
        .step(
          connection, method: String(cString: method), path: String(cString: path), piece: piece,
          state: &state.pointee)
    }
    let onEnd: MHD_RequestCompletedCallback = { _, _, state, _ in
      state?.pointee.map { Unmanaged<Exchange>.fromOpaque($0).release() }
    }
    let options: [any CVarArg] = [
      MHD_OPTION.LISTEN_SOCKET.rawValue, socket, MHD_OPTION.CONNECTION_LIMIT.rawValue, UInt32(64),
      MHD_OPTION.CONNECTION_TIMEOUT.rawValue, UInt32(120),
      MHD_OPTION.NOTIFY_COMPLETED.rawValue, unsafeBitCast(onEnd, to: Int.self), 0,
      MHD_OPTION.END.rawValue,
    ]
    let flags =
      MHD_USE_THREAD_PER_CONNECTION.rawValue
      | MHD_USE_INTERNAL_POLLING_THREAD.rawValue
      | MHD_USE_POLL.rawValue
    daemon = withVaList(options) {
      MHD_start_daemon_va(
        flags, 0, nil, nil, onRequest, Unmanaged.passUnretained(self).toOpaque(), $0)
    }
    guard daemon != nil else {
      throw SatchelError(.ioError, "The web server would not start.", hint: "Try again.")
    }
  }

  /// Waits for the requests that are being answered.
  func stop() {
    MHD_stop_daemon(daemon)
    daemon = nil
  }

  private func listen(on wanted: Int) throws -> Int32 {
    let descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    var (address, length, isOn) = (
      sockaddr_in(), socklen_t(MemoryLayout<sockaddr_in>.size), Int32(1)
    )
    (address.sin_family, address.sin_port, address.sin_addr.s_addr) = (
      sa_family_t(AF_INET), UInt16(clamping: wanted).bigEndian, INADDR_LOOPBACK.bigEndian
    )
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &isOn, 4)
    let isListening = withUnsafeMutablePointer(to: &address) {
      $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        bind(descriptor, $0, length) == 0 && Glibc.listen(descriptor, 64) == 0
          && getsockname(descriptor, $0, &length) == 0
      }
    }
    guard isListening else {
      defer { close(descriptor) }
      throw SatchelError(
        .ioError, "Could not listen on port \(wanted): \(String(cString: strerror(errno))).",
        hint: "Give another with --port, or 0 for any.")
    }
    port = Int(address.sin_port.bigEndian)
    return descriptor
  }

  /// It is called first with the head, then with each piece of the body, and last with none.
  private func step(
    _ connection: OpaquePointer?, method: String, path: String, piece: UnsafeRawBufferPointer,
    state: inout UnsafeMutableRawPointer?
  ) -> MHD_Result {
    guard let exchange = state.map({ Unmanaged<Exchange>.fromOpaque($0).takeUnretainedValue() })
    else {
      let headers = Dictionary(
        Self.values(.HEADER_KIND, of: connection).map { ($0.lowercased(), $1) }
      ) { "\($0), \($1)" }
      let request = Request(
        method: method, path: path, headers: headers,
        query: Self.values(.GET_ARGUMENT_KIND, of: connection))
      switch service.admit(request, port: port) {
      case .answered(let response): return send(response, on: connection)
      case .admitted(let limit) where headers["content-length"].flatMap(Int.init) ?? 0 > limit:
        return send(
          Response(
            refusing: 413, "That is more than the \(limit.asByteSize) that can be sent here."),
          on: connection)
      case .admitted(let limit):
        state = Unmanaged.passRetained(Exchange(request, maxBodyBytes: limit)).toOpaque()
        return .YES
      }
    }
    guard piece.isEmpty else {
      exchange.body += piece
      return exchange.body.count <= exchange.maxBodyBytes ? .YES : .NO
    }
    exchange.request.receive(exchange.body)
    return send(service.respond(to: exchange.request), on: connection)
  }

  private func send(_ response: Response, on connection: OpaquePointer?) -> MHD_Result {
    let read: MHD_ContentReaderCallback = { body, offset, buffer, count in
      let source = body.map {
        Unmanaged<Box<any ByteSource>>.fromOpaque($0).takeUnretainedValue().value
      }
      let filled = try? source?.read(
        into: UnsafeMutableRawBufferPointer(start: buffer, count: count), at: Int(offset))
      // Minus two ends the connection with an error.
      return filled.flatMap { $0 > 0 ? $0 : nil } ?? -2
    }
    let body = Unmanaged.passRetained(Box(response.body)).toOpaque()
    let reply = MHD_create_response_from_callback(UInt64(response.body.size), 1 << 16, read, body) {
      $0.map { Unmanaged<AnyObject>.fromOpaque($0).release() }
    }
    defer { MHD_destroy_response(reply) }
    for (name, value) in Self.safetyHeaders.merging(response.headers, uniquingKeysWith: { $1 }) {
      MHD_add_response_header(reply, name, value)
    }
    return MHD_queue_response(connection, UInt32(response.status), reply)
  }

  private static func values(_ kind: MHD_ValueKind, of connection: OpaquePointer?) -> [(
    String, String
  )] {
    let pairs = Box([(String, String)]())
    let collect: MHD_KeyValueIterator = { pairs, _, name, value in
      guard let pairs, let name else { return .NO }
      Unmanaged<Box<[(String, String)]>>.fromOpaque(pairs).takeUnretainedValue().value.append(
        (String(cString: name), value.map { String(cString: $0) } ?? ""))
      return .YES
    }
    MHD_get_connection_values(connection, kind, collect, Unmanaged.passUnretained(pairs).toOpaque())
    return pairs.value
  }

  private static let safetyHeaders = [
    "Content-Security-Policy":
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    // A locked device's answers must not end up in the browser's cache.
    "Cache-Control": "no-store",
  ]
}
