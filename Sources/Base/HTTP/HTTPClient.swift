internal import CCurl
import SatchelCore

/// One libcurl handle, which keeps its connection open between requests. It uses the proxies that the
/// environment names, checks certificates, and follows no redirect.
package final class HTTPClient {
  package enum Method { case get, head, put, delete }

  package struct Reply {
    package let status: Int
    /// The start of the body, unless the status is 200.
    package let complaint: Bytes
    package let retryAfter: Duration?
    package let redirect: String?

    /// Whether the server is busy or failing, so that the same request may do later.
    package var isWorthRetrying: Bool {
      let busy = [408, 423, 425, 429]
      let notImplemented = [501, 505]
      return busy.contains(status) || (status >= 500 && !notImplemented.contains(status))
    }
  }

  package struct Failure: Error {
    package enum Kind { case unreachable, interrupted, noTLS, untrusted }
    package let kind: Kind
    package let detail: String
  }

  private static let isReady = curl_global_init(Int(CURL_GLOBAL_SSL)) == CURLE_OK
  private let handle: UnsafeMutableRawPointer
  private var headers: UnsafeMutablePointer<curl_slist>?

  /// Whether libcurl can read it as an `http` or `https` address.
  package static func accepts(_ url: String) -> Bool {
    let parts = curl_url()
    defer { curl_url_cleanup(parts) }
    return ["http://", "https://"].contains(where: url.lowercased().hasPrefix)
      && curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK
  }

  /// - Parameter headers: Whole lines, such as `Content-Type: text/xml`.
  package init(
    url: String, authorities: Authorities,
    headers lines: [String] = ["Content-Type: application/octet-stream"]
  ) throws {
    guard Self.isReady, let handle = curl_easy_init() else {
      throw SatchelError(
        .ioError, tr("The network library would not start."), hint: tr("Try again."))
    }
    self.handle = handle
    aim(at: url, headers: lines)
    satchel_curl_set_pointer(handle, CURLOPT_USERAGENT, "satchel/\(AppVersion.current)")
    switch authorities {
    case .system: break
    case .systemFolder(let file): satchel_curl_set_pointer(handle, CURLOPT_CAINFO, file)
    case .only(let file):
      satchel_curl_set_pointer(handle, CURLOPT_CAINFO, file)
      satchel_curl_set_pointer(handle, CURLOPT_CAPATH, nil)
    }

    // A transfer may take as long as it likes while it moves. One that stands still is given up.
    let numbers = [
      (CURLOPT_POST, 1), (CURLOPT_NOSIGNAL, 1), (CURLOPT_NOPROGRESS, 0), (CURLOPT_TCP_KEEPALIVE, 1),
      (CURLOPT_CONNECTTIMEOUT, 20), (CURLOPT_LOW_SPEED_LIMIT, 1), (CURLOPT_LOW_SPEED_TIME, 120),
    ]
    for (option, number) in numbers { satchel_curl_set_long(handle, option, number) }
    installCallbacks()
  }

  deinit {
    curl_easy_cleanup(handle)
    curl_slist_free_all(headers)
  }

  /// Hands the body of a 200 to `sink`. It throws `Failure`, or what the closures threw.
  package func post(_ body: any ByteSource, to sink: ByteSink, progress: (Int) throws -> Void)
    throws
    -> Reply
  {
    try withoutActuallyEscaping(sink) { sink in
      try withoutActuallyEscaping(progress) { progress in
        try perform(Transfer(self, body: body, sink: sink, progress: progress))
      }
    }
  }

  /// Asks only for the headers. It throws `Failure`.
  package func head() throws -> Reply {
    satchel_curl_set_long(handle, CURLOPT_NOBODY, 1)
    defer {
      satchel_curl_set_long(handle, CURLOPT_NOBODY, 0)
      satchel_curl_set_long(handle, CURLOPT_POST, 1)
    }
    return try post(MemorySource([]), to: { _ in }, progress: { _ in })
  }

  /// Has libcurl sign every request with AWS Signature Version 4.
  package func sign(as keyID: String, secret: String, region: String, service: String) {
    satchel_curl_set_pointer(handle, CURLOPT_AWS_SIGV4, "aws:amz:\(region):\(service)")
    satchel_curl_set_pointer(handle, CURLOPT_USERNAME, keyID)
    satchel_curl_set_pointer(handle, CURLOPT_PASSWORD, secret)
  }

  /// Makes a request of any kind, as `post` does. The client then no longer posts.
  package func send(
    _ method: Method, to url: String, headers: [String], body: any ByteSource, sink: ByteSink,
    progress: (Int) throws -> Void
  ) throws -> Reply {
    aim(at: url, headers: headers)
    // This also undoes an earlier upload or HEAD.
    satchel_curl_set_long(handle, CURLOPT_HTTPGET, 1)
    satchel_curl_set_pointer(handle, CURLOPT_CUSTOMREQUEST, nil)
    switch method {
    case .get: break
    case .head: satchel_curl_set_long(handle, CURLOPT_NOBODY, 1)
    case .delete: satchel_curl_set_pointer(handle, CURLOPT_CUSTOMREQUEST, "DELETE")
    case .put:
      // As a post, a small body goes at once. libcurl's own PUT first waits for leave to send it.
      satchel_curl_set_long(handle, CURLOPT_POST, 1)
      satchel_curl_set_pointer(handle, CURLOPT_CUSTOMREQUEST, "PUT")
      satchel_curl_set_long(handle, CURLOPT_UPLOAD_BUFFERSIZE, 512 << 10)
    }
    return try post(body, to: sink, progress: progress)
  }

  private func aim(at url: String, headers lines: [String]) {
    let former = headers
    headers = lines.reduce(nil) { curl_slist_append($0, $1) }
    satchel_curl_set_pointer(handle, CURLOPT_URL, url)
    satchel_curl_set_pointer(handle, CURLOPT_HTTPHEADER, headers)
    curl_slist_free_all(former)
  }

  /// Of the last reply.
  package func header(_ name: String) -> String? { header(name, origin: CURLH_HEADER) }

  private func header(_ name: String, origin: Int32) -> String? {
    var found: UnsafeMutablePointer<curl_header>?
    guard curl_easy_header(handle, name, 0, UInt32(origin), -1, &found) == CURLHE_OK else {
      return nil
    }
    return found.map { String(cString: $0.pointee.value) }
  }

  private func perform(_ transfer: Transfer) throws -> Reply {
    for option in [CURLOPT_READDATA, CURLOPT_SEEKDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA] {
      satchel_curl_set_pointer(handle, option, Unmanaged.passUnretained(transfer).toOpaque())
    }
    satchel_curl_set_offset(handle, CURLOPT_POSTFIELDSIZE_LARGE, transfer.body.size)
    let code = curl_easy_perform(handle)
    if let failure = transfer.failure { throw failure }
    // A proxy that will not open a tunnel gives a status of its own, and libcurl a failed transfer.
    let tunnelStatus = number(CURLINFO_HTTP_CONNECTCODE)
    let isTunnelRefused = code != CURLE_OK && tunnelStatus >= 300
    let status = isTunnelRefused ? tunnelStatus : status
    // A refusal may come, and the connection close, before all of the body has gone.
    guard code == CURLE_OK || status >= 300 else {
      throw Failure(kind: kind(of: code), detail: String(cString: curl_easy_strerror(code)))
    }
    return Reply(
      status: status, complaint: transfer.complaint,
      retryAfter: retryAfter(origin: isTunnelRefused ? CURLH_CONNECT : CURLH_HEADER),
      redirect: UnsafePointer<CChar>(bitPattern: number(CURLINFO_REDIRECT_URL)).map(
        String.init(cString:)))
  }

  /// A date is measured from the reply's own, since a field laptop's clock may be years out.
  private func retryAfter(origin: Int32) -> Duration? {
    func time(_ text: String?) -> Int? {
      text.map { curl_getdate($0, nil) }.flatMap { $0 < 0 ? nil : $0 }
    }
    guard let text = header("Retry-After", origin: origin) else { return nil }
    var seconds = Int(digits: text.utf8)
    if seconds == nil, let then = time(text), let now = time(header("Date", origin: origin)) {
      seconds = then - now
    }
    return seconds.flatMap { $0 > 0 ? .seconds(min($0, 1 << 30)) : nil }
  }

  private func kind(of code: CURLcode) -> Failure.Kind {
    switch code {
    case CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY, CURLE_COULDNT_CONNECT:
      .unreachable
    case CURLE_OPERATION_TIMEDOUT where number(CURLINFO_PRETRANSFER_TIME_T) == 0: .unreachable
    case CURLE_PEER_FAILED_VERIFICATION, CURLE_SSL_CACERT_BADFILE: .untrusted
    case CURLE_SSL_CONNECT_ERROR: .noTLS
    default: .interrupted
    }
  }

  private var status: Int { number(CURLINFO_RESPONSE_CODE) }

  private func number(_ info: CURLINFO) -> Int {
    var value = 0
    satchel_curl_get(handle, info, &value)
    return value
  }

  private func installCallbacks() {
    let read: curl_read_callback = { buffer, _, count, context in
      Transfer.run(context, orReturn: Int(CURL_READFUNC_ABORT)) { transfer in
        let filled = try transfer.body.read(
          into: UnsafeMutableRawBufferPointer(start: buffer, count: count), at: transfer.offset)
        transfer.offset += filled
        return filled
      }
    }
    // libcurl starts again by itself when it finds that the connection it kept has been closed.
    let seek: curl_seek_callback = { context, offset, _ in
      Transfer.run(context, orReturn: CURL_SEEKFUNC_FAIL) { transfer in
        transfer.offset = offset
        return CURL_SEEKFUNC_OK
      }
    }
    let write: curl_write_callback = { bytes, _, count, context in
      Transfer.run(context, orReturn: 0) {
        try $0.receive(UnsafeRawBufferPointer(start: bytes, count: count))
      }
    }
    let progress: curl_xferinfo_callback = { context, _, _, _, sent in
      Transfer.run(context, orReturn: 1) { transfer in
        try transfer.progress(sent)
        return 0
      }
    }
    satchel_curl_set_pointer(
      handle, CURLOPT_READFUNCTION, unsafeBitCast(read, to: UnsafeRawPointer.self))
    satchel_curl_set_pointer(
      handle, CURLOPT_SEEKFUNCTION, unsafeBitCast(seek, to: UnsafeRawPointer.self))
    satchel_curl_set_pointer(
      handle, CURLOPT_WRITEFUNCTION, unsafeBitCast(write, to: UnsafeRawPointer.self))
    satchel_curl_set_pointer(
      handle, CURLOPT_XFERINFOFUNCTION, unsafeBitCast(progress, to: UnsafeRawPointer.self))
  }

  /// What libcurl's callbacks work on during one request.
  private final class Transfer {
    let body: any ByteSource
    let progress: (Int) throws -> Void
    var offset = 0
    private(set) var complaint = Bytes()
    private(set) var failure: (any Error)?
    private let client: HTTPClient
    private let sink: ByteSink

    init(
      _ client: HTTPClient, body: any ByteSource, sink: @escaping ByteSink,
      progress: @escaping (Int) throws -> Void
    ) {
      self.client = client
      self.body = body
      self.sink = sink
      self.progress = progress
    }

    static func run<Value>(
      _ context: UnsafeMutableRawPointer?, orReturn abort: Value, _ body: (Transfer) throws -> Value
    ) -> Value {
      guard let transfer = context.map({ Unmanaged<Transfer>.fromOpaque($0).takeUnretainedValue() })
      else { return abort }
      do { return try body(transfer) } catch { transfer.failure = error }
      return abort
    }

    /// Returns how much it took. Less than all ends the transfer.
    func receive(_ bytes: UnsafeRawBufferPointer) throws -> Int {
      if client.status == 200 { try sink(bytes) } else { complaint += bytes }
      return complaint.count > 1 << 16 ? 0 : bytes.count
    }
  }
}
