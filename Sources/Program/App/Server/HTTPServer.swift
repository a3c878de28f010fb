internal import CMicroHTTPD
import SatchelCore
import SatchelPlatform
import SatchelProcess

/// libmicrohttpd, with a thread for each connection.
package final class HTTPServer {
  package private(set) var endpoint: Endpoint
  private let service: any Service
  private var daemon: OpaquePointer?
  private var keptTexts: [UnsafeMutablePointer<UInt8>] = []

  /// Carries a Swift value through a C callback.
  private final class Box<Value> {
    var value: Value
    init(_ value: Value) { self.value = value }
  }

  /// - Parameter certificate: With it, nothing but TLS is spoken.
  package init(at endpoint: Endpoint, service: any Service, certificate: Certificate? = nil) throws
  {
    self.endpoint = endpoint
    self.service = service
    let socket = try self.endpoint.listen()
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
    let limits = service.limits
    var options: [any CVarArg] = [
      MHD_OPTION.LISTEN_SOCKET.rawValue, socket, MHD_OPTION.CONNECTION_LIMIT.rawValue,
      UInt32(limits.connections),
      MHD_OPTION.PER_IP_CONNECTION_LIMIT.rawValue, UInt32(limits.connectionsFromOne),
      MHD_OPTION.CONNECTION_TIMEOUT.rawValue, UInt32(limits.idleSeconds),
      MHD_OPTION.NOTIFY_COMPLETED.rawValue, unsafeBitCast(onEnd, to: Int.self), 0,
    ]
    var flags =
      MHD_USE_THREAD_PER_CONNECTION.rawValue | MHD_USE_INTERNAL_POLLING_THREAD.rawValue
      | MHD_USE_POLL.rawValue
    if let certificate {
      flags |= MHD_USE_TLS.rawValue
      options += [
        MHD_OPTION.HTTPS_MEM_CERT.rawValue, kept(certificate.chain),
        MHD_OPTION.HTTPS_MEM_KEY.rawValue, kept(certificate.key),
        MHD_OPTION.HTTPS_PRIORITIES.rawValue,
        kept(Bytes("NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2")),
      ]
    }
    daemon = withVaList(options + [MHD_OPTION.END.rawValue]) {
      MHD_start_daemon_va(
        flags, 0, nil, nil, onRequest, Unmanaged.passUnretained(self).toOpaque(), $0)
    }
    guard daemon != nil else {
      throw SatchelError(.ioError, tr("The web server would not start."), hint: tr("Try again."))
    }
  }

  deinit {
    for text in keptTexts { text.deallocate() }
  }

  /// A C string that lasts as long as the server.
  private func kept(_ text: Bytes) -> OpaquePointer {
    let copy = UnsafeMutablePointer<UInt8>.allocate(capacity: text.count + 1)
    copy.initialize(from: text + [0], count: text.count + 1)
    keptTexts.append(copy)
    return OpaquePointer(copy)
  }

  /// Waits for the requests that are being answered.
  package func stop() {
    MHD_stop_daemon(daemon)
    daemon = nil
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
      var request = Request(
        method: method, path: path, headers: headers,
        query: Self.values(.GET_ARGUMENT_KIND, of: connection))
      request.client = Self.address(of: connection)
      let exchange = Exchange(request, service: service, port: endpoint.port)
      if let response = exchange.earlyResponse { return send(response, on: connection) }
      state = Unmanaged.passRetained(exchange).toOpaque()
      return .YES
    }
    guard piece.isEmpty else { return exchange.receive(piece) ? .YES : .NO }
    return send(exchange.finish(), on: connection)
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

  private static func address(of connection: OpaquePointer?) -> String {
    var text = [CChar](repeating: 0, count: 64)
    satchel_client_address(connection, &text, UInt32(text.count))
    return text.prefix { $0 != 0 }.map(UInt8.init(truncatingIfNeeded:)).text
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
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    // A locked device's answers must not end up in the browser's cache.
    "Cache-Control": "no-store",
  ]
}
