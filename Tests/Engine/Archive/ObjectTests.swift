import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage
import Testing

@testable import SatchelArchive
@testable import TestSupport

/// What an S3 service needs beyond the contract in `PhotoStorageTests`.
@Suite(.failsOnHang, ObjectServer.isNeeded) struct ObjectTests {
  private let scratch: Scratch
  private let content = Seeded(1).bytes(5000)

  init() throws { scratch = try Scratch() }

  static func bucket(_ url: String, in scratch: Scratch, credentials: S3Credentials? = nil) throws
    -> S3Bucket
  {
    var environment = Environment()
    environment.sleep = { _ in }
    return S3Bucket(
      try S3Address(url), authorities: .system, scratch: ScratchFolder(scratch.path, environment),
      environment, credentials: credentials, keysInPage: 7)
  }

  @Test func aBusyServerACutAndDamageOnTheWayAreAllTriedAgain() throws {
    let (endpoint, place) = try SharedServers.withObjects { ($0.endpoint, $0.newPlace()) }
    let direct = try Self.bucket(place, in: scratch)
    try direct.prepare()
    let proxy = try FaultyProxy(to: endpoint, [.answer("503 Slow Down"), .cutAfterCommit, .garble])
    try Self.bucket(place.replacing(endpoint, with: proxy.url), in: scratch)
      .put(MemorySource(content), hash: Digest(of: content), at: "a")
    #expect(proxy.requests.count == 4)
    #expect(try direct.get("a")?.allBytes() == content)
  }

  @Test func everyVersionOfAnErasedObjectIsDeleted() throws {
    let endpoint = try SharedServers.withObjects { $0.endpoint }
    let bucket = try Self.bucket("s3://versioned/a?endpoint=\(endpoint)", in: scratch)
    try bucket.prepare()
    let keys = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].compactMap { ObjectServer.keys[$0] }
    func curl(_ query: String, body: String = "") throws -> String {
      try scratch.run(
        ["curl", "-sf", "--aws-sigv4", "aws:amz:us-east-1:s3", "-u", keys.joined(separator: ":")]
          + [
            "-H", "x-amz-content-sha256: \(Digest(of: Bytes(body)))",
            "\(endpoint)/versioned?\(query)",
          ]
          + (body.isEmpty ? [] : ["-X", "PUT", "-H", "Content-Type: application/xml", "-d", body])
      ).output
    }
    _ = try curl(
      "versioning=",
      body: "<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>")
    for _ in 0..<9 { try bucket.put(MemorySource(content), hash: Digest(of: content), at: "photo") }
    #expect(try curl("versions=").ranges(of: "<VersionId>").count == 9)
    try bucket.delete("photo")
    let listing = try curl("versions=")
    #expect(listing.contains("ListVersionsResult") && !listing.contains("<VersionId>"))
  }

  @Test func aWrongRegionAndAnEndpointWithTheBucketInItAreNamed() throws {
    let (endpoint, place) = try SharedServers.withObjects { ($0.endpoint, $0.newPlace()) }
    let proxy = try FaultyProxy(
      to: endpoint, [.answer("301 Moved\r\nx-amz-bucket-region: eu-west-1")])
    let moved = try Self.bucket(place.replacing(endpoint, with: proxy.url), in: scratch)
    #expect(failure(of: moved.prepare)?.hint.contains("region=eu-west-1") == true)
    try Self.bucket(place, in: scratch).prepare()
    let doubled = try Self.bucket(
      place.replacing(endpoint, with: endpoint + "/photos"), in: scratch)
    #expect(failure(of: doubled.prepare)?.hint.contains("without the bucket's name") == true)
  }

  @Test func keysThatMayUseOnlyTheirPrefixAreEnough() throws {
    let (endpoint, place) = try SharedServers.withObjects { ($0.endpoint, $0.newPlace()) }
    try Self.bucket(place, in: scratch).prepare()
    func refusedAtFirst<Value>(_ body: (S3Bucket) throws -> Value) throws -> Value {
      let proxy = try FaultyProxy(to: endpoint, [.answer("403 Forbidden")])
      defer { withExtendedLifetime(proxy) {} }
      return try body(Self.bucket(place.replacing(endpoint, with: proxy.url), in: scratch))
    }
    try refusedAtFirst { try $0.prepare() }
    #expect(try refusedAtFirst { try $0.size(of: "absent") } == nil)
  }

  @Test func wrongKeysAreNamedAsTheCauseAndNotShown() throws {
    let wrong = S3Credentials(keyID: "made-up-id", secret: "mistyped-secret", sessionToken: nil)
    let bucket = try Self.bucket(
      SharedServers.withObjects { $0.newPlace() }, in: scratch, credentials: wrong)
    let error = try #require(failure { try bucket.get("a") })
    #expect(error.code == .serverFailed)
    #expect(error.message.contains("403 SignatureDoesNotMatch"))
    #expect(!error.description.contains("mistyped"))
  }

  @Test(arguments: [
    "s3://id:secret@bucket?endpoint=http://127.0.0.1:1",
    "s3://bucket?endpoint=http://id:secret@127.0.0.1:1",
    "s3://bucket?endpoint=http://127.0.0.1:1&key=secret",
    "s3://bucket/../secret?endpoint=http://127.0.0.1:1",
    "s3://secret", "secret",
  ]) func aFaultyAddressIsRefusedAndNotRepeated(url: String) {
    let error = failure { try S3Address(url) }
    #expect(error?.code == .inputInvalid)
    #expect(error?.description.contains("secret") == false)
  }
}
