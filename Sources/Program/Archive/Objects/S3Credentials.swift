import SatchelCore
import SatchelPlatform

/// The keys for an S3 service, from where AWS's own tools take them. They are never stored or shown.
struct S3Credentials: Sendable {
  let keyID: String
  let secret: String
  let sessionToken: String?
}

extension S3Credentials {

  init(_ files: any FileSystem) throws {
    let names = ["aws_access_key_id", "aws_secret_access_key", "aws_session_token"]
    var values = names.map { Variables.text($0.uppercased()) }
    if values[0] == nil {
      let profile = try Self.profile(files)
      values = names.map { profile[$0] }
    }
    guard let keyID = values[0], let secret = values[1],
      !values.contains(where: { $0?.hasControlCharacters == true })
    else {
      throw SatchelError(
        .serverFailed, "There are no keys for the object server.",
        hint:
          "Put them in ~/.aws/credentials, or in $AWS_ACCESS_KEY_ID and $AWS_SECRET_ACCESS_KEY.")
    }
    self.keyID = keyID
    self.secret = secret
    sessionToken = values[2]
  }

  /// The settings under `[default]`, or under the profile that is named.
  private static func profile(_ files: any FileSystem) throws -> [String: String] {
    let usual = Variables.path("HOME").map { $0 / ".aws" / "credentials" }
    guard let path = Variables.path("AWS_SHARED_CREDENTIALS_FILE") ?? usual,
      files.exists(path)
    else { return [:] }
    let heading = "[\(Variables.text("AWS_PROFILE") ?? "default")]"
    let text = try files.read(path).withoutByteOrderMark.text
    let lines = text.split(whereSeparator: \.isNewline).map(\.trimmed)
    let own = lines.drop { $0 != heading }.dropFirst().prefix { !$0.hasPrefix("[") }
    let pairs = own.map { $0.split(separator: "=", maxSplits: 1) }.filter { $0.count == 2 }
    return Dictionary(pairs.map { ($0[0].trimmed.lowercased(), $0[1].trimmed) }) { _, later in later
    }
  }
}
