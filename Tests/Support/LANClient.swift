import SatchelCore
import SatchelPlatform
import Testing

/// A browser on the local network, through curl. It trusts only the store's own certificate.
final class LANClient {
  typealias Reply = (status: Int, text: String)

  let url: String
  private let store: Path
  private let scratch: Scratch

  init(of url: String, servedFrom store: Path) throws {
    self.url = url
    self.store = store
    scratch = try Scratch()
  }

  var origin: String { String(url.dropLast()) }
  var cookies: String { (try? (scratch.path / "jar").bytes.text) ?? "" }

  @discardableResult
  func get(_ page: String, _ more: [String] = []) throws -> Reply { try call([url + page] + more) }

  @discardableResult
  func post(_ page: String, _ fields: String = "") throws -> Reply {
    try call([url + page, "-H", "Origin: \(origin)", "--data-binary", fields])
  }

  /// The status of each, asked for over one connection and with no body.
  func statuses(of requests: [(method: String, page: String)]) throws -> [Int] {
    let calls = requests.map {
      common + ["-X", $0, "-H", "Origin: \(origin)", "-o", "body", "-w", "%{http_code} ", url + $1]
    }
    return try scratch.run(["curl"] + calls.joined(separator: ["--next"])).output.split(
      separator: " "
    ).compactMap { Int($0) }
  }

  private var common: [String] {
    ["-s", "--noproxy", "*", "--cacert", "\(store / "lan/certificate.pem")", "-b", "jar"]
  }

  private func call(_ arguments: [String]) throws -> Reply {
    let output = try scratch.run(
      ["curl"] + common + ["-c", "jar", "-w", "%{http_code}"] + arguments
    ).output
    return (Int(output.suffix(3)) ?? 0, String(output.dropLast(3)))
  }
}
