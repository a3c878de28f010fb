import SatchelCore
import SatchelHTTP
import SatchelPlatform

/// A place in an S3 service: `s3://BUCKET/PREFIX?endpoint=URL&region=NAME`. It holds no secret.
package struct S3Address: Sendable, CustomStringConvertible {
  let bucket: String
  /// Empty, or ending in a slash.
  let prefix: String
  let endpoint: String
  let region: String

  /// What the URL leaves out comes from the variables that AWS's own tools read. No error repeats
  /// the text, which may hold a secret.
  package init(_ url: String) throws {
    func refusal(_ reason: String) -> SatchelError {
      .invalid(
        "The address for the photos \(reason). Nothing was changed.",
        hint:
          "Write it as 's3://BUCKET/PREFIX?endpoint=https://HOST', and put the keys in ~/.aws/credentials or in $AWS_ACCESS_KEY_ID and $AWS_SECRET_ACCESS_KEY."
      )
    }
    guard url.hasPrefix("s3://") else { throw refusal("does not begin with s3://") }
    guard !url.contains("@") else { throw refusal("has a key in it, which Satchel does not store") }
    let parts = url.dropFirst("s3://".count).split(
      separator: "?", maxSplits: 1, omittingEmptySubsequences: false)
    let steps = parts[0].split(separator: "/")
    guard let first = steps.first, steps.allSatisfy(Self.isPlain) else {
      throw refusal("needs a bucket and a prefix of only letters, digits, dots, - and _")
    }
    bucket = String(first)
    prefix = steps.dropFirst().map { $0 + "/" }.joined()
    var options: [String: String] = [:]
    for pair in parts.dropFirst().flatMap({ $0.split(separator: "&") }) {
      let name = String(pair.prefix { $0 != "=" })
      guard ["endpoint", "region"].contains(name) else {
        throw refusal("has an option other than endpoint and region")
      }
      options[name] = URLCoding.decode(Bytes(String(pair.dropFirst(name.count + 1))))
    }
    func variable(_ names: String...) -> String? {
      names.lazy.compactMap(Variables.text).first
    }
    // With no default, nothing is ever sent to a service that the user has not named.
    guard let endpoint = options["endpoint"] ?? variable("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"),
      HTTPClient.accepts(endpoint), !endpoint.contains(where: "@?&#%".contains)
    else { throw refusal("needs the http or https endpoint of its service") }
    self.endpoint = endpoint.withoutEndingSlashes
    region = options["region"] ?? variable("AWS_REGION", "AWS_DEFAULT_REGION") ?? "us-east-1"
    guard Self.isPlain(region[...]) else { throw refusal("has a region that is not a name") }
  }

  package var description: String {
    "s3://\(bucket)/\(prefix)?endpoint=\(endpoint)&region=\(region)"
  }

  /// Such a name needs no escaping, so every service and libcurl sign it alike.
  private static func isPlain(_ name: Substring) -> Bool {
    (1...200).contains(name.count) && !name.allSatisfy { $0 == "." }
      && name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "._-".contains($0)) }
  }
}
