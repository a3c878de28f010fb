import SatchelCore
import SatchelCrypto
import SatchelHTTP
import SatchelPlatform
import SatchelStorage
import SatchelTables
import Synchronization

/// Requests to one bucket, with retries. Threads may share it, and each gets a connection of its own.
final class S3Bucket: Sendable {
  private struct Call {
    let method: HTTPClient.Method
    /// Below the prefix. Nil for the bucket itself.
    var key: String?
    var query: [String: String] = [:]
    var body: (content: any ByteSource, hash: Digest)?
  }

  private struct Answer {
    let reply: HTTPClient.Reply
    let content: any SharedSource
    let size: Int?
    /// S3's name for a failure, such as `NoSuchKey`.
    let code: String?
    /// Where the bucket is, if the service says so.
    let region: String?
    /// Whether the bucket keeps versions.
    let isVersioned: Bool

    var status: Int { reply.status }
    var wasDamagedOnItsWay: Bool {
      ["RequestTimeout", "BadDigest", "XAmzContentSHA256Mismatch"].contains(code)
    }
  }

  /// Only the thread that took it from `idle` touches it.
  private struct Line: @unchecked Sendable { let client: HTTPClient }

  private let address: S3Address
  /// A failure only counts once a request is made, so that work with no photos needs no keys.
  private let credentials: Result<S3Credentials, any Error>
  private let authorities: Authorities
  private let scratch: ScratchFolder
  private let environment: Environment
  private let keysInPage: Int
  private let idle = Mutex<[Line]>([])

  init(
    _ address: S3Address, authorities: Authorities, scratch: ScratchFolder,
    _ environment: Environment,
    credentials: S3Credentials? = nil, keysInPage: Int = 1000
  ) {
    self.address = address
    self.credentials = Result { try credentials ?? S3Credentials(environment.files) }
    self.authorities = authorities
    self.scratch = scratch
    self.environment = environment
    self.keysInPage = keysInPage
  }

  func makeSpool() -> Spool { Spool(in: scratch.path, environment, memoryBytes: 4 << 20) }

  /// The service refuses content that is damaged on its way. It has it once this returns.
  func put(_ content: any ByteSource, hash: Digest, at key: String) throws {
    _ = try send(Call(method: .put, key: key, body: (content, hash)))
  }

  /// Nil if it is not there.
  func get(_ key: String) throws -> (any SharedSource)? { try fetch(.get, key)?.content }

  func size(of key: String) throws -> Int? { try fetch(.head, key)?.size }

  /// With every version of it. Where the bucket keeps those, a plain delete only hides them.
  func delete(_ key: String) throws {
    let answer = try send(Call(method: .delete, key: key), allowing: [404])
    // Some services have no versions to list, and some keys may not list them.
    let refusals = answer.isVersioned ? [] : [400, 403, 404, 405, 501]
    var deleted = Set<String>()
    while case let versions = try versions(of: key, allowing: refusals), !versions.isEmpty {
      for version in versions {
        guard deleted.insert(version).inserted else {
          throw failure("it keeps a version that it has deleted")
        }
        _ = try send(
          Call(method: .delete, key: key, query: ["versionId": version]), allowing: [404])
      }
    }
  }

  /// The first page of them. No key is the beginning of another.
  private func versions(of key: String, allowing refusals: [Int]) throws -> [String] {
    let query = ["versions": "", "prefix": address.prefix + key, "max-keys": String(keysInPage)]
    let answer = try send(Call(method: .get, query: query), allowing: refusals)
    guard answer.status == 200 else { return [] }
    try Limit.pageBytes.check(answer.content.size)
    return try Self.elements(in: answer.content.allBytes())["VersionId"] ?? []
  }

  private func fetch(_ method: HTTPClient.Method, _ key: String) throws -> Answer? {
    let answer = try send(Call(method: method, key: key), allowing: [403, 404])
    guard answer.status == 403 else { return answer.status == 404 ? nil : answer }
    // Keys that may list only their own prefix are told this of an object that is not there.
    guard try !isListed(key) else { throw refusal(of: answer, to: Call(method: method, key: key)) }
    return nil
  }

  private func isListed(_ key: String) throws -> Bool {
    var isFound = false
    try forEachPage(under: key) { isFound = isFound || $0.contains("") }
    return isFound
  }

  /// The rest of each key that begins with `start`, a page at a time.
  func forEachPage(under start: String, _ body: ([String]) throws -> Void) throws {
    let prefix = address.prefix + start
    var query = ["list-type": "2", "prefix": prefix, "max-keys": String(keysInPage)]
    repeat {
      let answer = try send(Call(method: .get, query: query), allowing: [404])
      try Limit.pageBytes.check(answer.content.size)
      let page = answer.status == 404 ? [:] : try Self.elements(in: answer.content.allBytes())
      guard page["ListBucketResult"] != nil else { throw notABucket }
      try body((page["Key"] ?? []).map { String($0.trimmingPrefix(prefix)) })
      let next = page["IsTruncated"] == ["true"] ? page["NextContinuationToken"]?.first : nil
      guard next == nil || next != query["continuation-token"] else {
        throw failure("its listing goes round in a circle")
      }
      query["continuation-token"] = next
    } while query["continuation-token"] != nil
  }

  /// Makes the bucket if it is not there, and shows that these keys can write, read, list and delete.
  func prepare() throws {
    // Keys that are limited to their prefix may not ask about the bucket.
    if try send(Call(method: .head), allowing: [403, 404]).status == 404 {
      let place = Bytes(
        address.region == "us-east-1"
          ? ""
          : "<CreateBucketConfiguration><LocationConstraint>\(address.region)</LocationConstraint></CreateBucketConfiguration>"
      )
      _ = try send(Call(method: .put, body: (MemorySource(place), Digest(of: place))))
    }
    let probe = environment.random(16)
    let key = "probe-\(Hex.encode(probe))"
    try put(MemorySource(probe), hash: Digest(of: probe), at: key)
    guard try get(key)?.allBytes() == probe else { throw failure("it did not keep a small file") }
    let listing = Result { try isListed(key) }
    let deletion = Result { try delete(key) }
    guard try listing.get() else { throw notABucket }
    try deletion.get()
  }

  /// - Parameter statuses: Those beside success that are an answer, and no failure.
  private func send(_ call: Call, allowing statuses: [Int] = []) throws -> Answer {
    try Backoff().retrying(environment, waitingAs: "Waiting for the object server") {
      do {
        let answer = try sendOnce(call)
        let isAllowed = statuses.contains(answer.status) && answer.code != "NoSuchBucket"
        if (200..<300).contains(answer.status) || isAllowed { return .done(answer) }
        let refusal = refusal(of: answer, to: call)
        guard answer.reply.isWorthRetrying || answer.wasDamagedOnItsWay else { throw refusal }
        return .tryAgain(refusal, after: answer.reply.retryAfter)
      } catch let broken as HTTPClient.Failure {
        guard broken.kind != .untrusted else { throw failure(broken.detail) }
        return .tryAgain(failure(broken.detail))
      }
    }
  }

  private func sendOnce(_ call: Call) throws -> Answer {
    let line = try idle.withLock { $0.popLast() } ?? newLine()
    defer { idle.withLock { $0.append(line) } }
    // libcurl 7.88 signs the query as it is given, and does not hash an upload by itself.
    let query = call.query.sorted { $0.key < $1.key }.map { "\($0)=\(URLCoding.encode($1))" }
    let url =
      "\(address.endpoint)/\(address.bucket)" + (call.key.map { "/\(address.prefix)\($0)" } ?? "")
      + (query.isEmpty ? "" : "?" + query.joined(separator: "&"))
    var headers = ["x-amz-content-sha256: \(call.body?.hash ?? Digest(of: []))"]
    if let token = try credentials.get().sessionToken {
      headers.append("x-amz-security-token: \(token)")
    }
    // Not every service checks the SHA-256: SeaweedFS answers 200 whatever has arrived.
    if let content = call.body?.content {
      let md5 = MD5()
      try content.stream(to: md5.add)
      headers.append("Content-MD5: \(Base64.encode(md5.finish()))")
      headers.append("Content-Type: application/octet-stream")
    }
    let spool = makeSpool()
    let reply = try line.client.send(
      call.method, to: url, headers: headers, body: call.body?.content ?? MemorySource([])
    ) { bytes in
      try Limit.photoBytes.check(spool.append(bytes).upperBound)
    } progress: { _ in
      try environment.stopIfCancelled()
    }
    let complaint = try? Self.elements(in: reply.complaint)
    return Answer(
      reply: reply, content: try spool.finish(),
      size: line.client.header("Content-Length").flatMap { Int(digits: $0.utf8) },
      code: complaint?["Code"]?.first?.abridged(to: 60),
      region: (line.client.header("x-amz-bucket-region") ?? complaint?["Region"]?.first)?.abridged(
        to: 60),
      isVersioned: ["x-amz-delete-marker", "x-amz-version-id"].contains {
        line.client.header($0) != nil
      })
  }

  private func newLine() throws -> Line {
    let client = try HTTPClient(url: address.endpoint, authorities: authorities)
    let credentials = try credentials.get()
    client.sign(
      as: credentials.keyID, secret: credentials.secret, region: address.region, service: "s3")
    return Line(client: client)
  }

  /// The text of each element, by its name.
  private static func elements(in xml: Bytes) throws -> [String: [String]] {
    guard !xml.isEmpty else { return [:] }
    let broken = SatchelError(
      .serverFailed, "The object server's answer is not XML.", hint: "Check its endpoint.")
    var found: [String: [String]] = [:]
    var text = ""
    try XMLReader.read(xml, ifBroken: broken) { event in
      switch event {
      case .start: text = ""
      case .text(let more): text += more
      case .end(let name): found[name, default: []].append(text)
      }
    }
    return found
  }

  private func refusal(of answer: Answer, to call: Call) -> SatchelError {
    if let region = answer.region, region != address.region,
      [301, 307, 400].contains(answer.status)
    {
      return SatchelError(
        .serverFailed,
        "The bucket \(address.bucket) is in the region \(region), and not in \(address.region).",
        hint: "Put region=\(region) into its address, with that region's endpoint. Nothing is lost."
      )
    }
    let words = "it answered \(answer.status) \(answer.code ?? "")".trimmed
    let isAboutVersions = call.query["versions"] != nil || call.query["versionId"] != nil
    guard answer.status == 403, isAboutVersions else {
      return failure(
        answer.status == 301
          ? "\(words), so the bucket is at another endpoint or in another region" : words)
    }
    return SatchelError(
      .serverFailed,
      "The bucket \(address.bucket) keeps versions, and would not delete them: \(words).",
      hint:
        "Let these keys list and delete versions (s3:ListBucketVersions, s3:DeleteObjectVersion), and lift any object lock."
    )
  }

  private var notABucket: SatchelError {
    SatchelError(
      .serverFailed,
      "The object server at \(address.endpoint) does not list the bucket \(address.bucket).",
      hint:
        "The endpoint must be the service's own, without the bucket's name in its host or its path. Nothing is lost."
    )
  }

  private func failure(_ reason: String) -> SatchelError {
    SatchelError(
      .serverFailed, "The object server at \(address.endpoint) failed: \(reason).",
      hint:
        "Check that it is running, that the keys may use the bucket \(address.bucket), and this machine's clock. Then do the same again. Nothing is lost."
    )
  }
}
