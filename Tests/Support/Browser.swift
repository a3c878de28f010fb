import Foundation
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

private let patience: TimeInterval = 30

/// Waits for something that another process does.
func eventually<Value>(
  _ what: String, at source: SourceLocation = #_sourceLocation, _ look: () throws -> Value?
) throws -> Value {
  let deadline = Date() + patience
  while Date() < deadline {
    if let value = try look() { return value }
    usleep(30_000)
  }
  return try #require(try look(), "Never saw \(what)", sourceLocation: source)
}

/// `satchel … serve`, until it is dropped.
final class Server {
  let url: String
  /// Empty unless it was asked for.
  let syncUrl: String
  let phonesUrl: String
  /// All that it printed.
  let printed: JSONValue
  private let process: Running

  init(_ side: String, in scratch: Scratch, _ more: [String] = []) throws {
    _ = try scratch.folder("media")
    let process = try scratch.start("\(side) serve --json --media media", more)
    self.process = process
    url = try eventually("the address") { try? json(process.outputSoFar).get("url") as String }
    syncUrl = try json(process.outputSoFar).optional("syncUrl") ?? ""
    phonesUrl = try json(process.outputSoFar).optional("phonesUrl") ?? ""
    printed = try json(process.outputSoFar)
  }

  /// Killed, as a dead battery would.
  deinit { process.stop() }

  var base: String { String(url.prefix { $0 != "?" }) }
}

/// Headless Chromium, driven through its WebDriver on the loopback address.
final class Browser {
  private let scratch: Scratch
  private let driver: Running
  private var address: String
  private var width = 1280

  init(flags: [String] = []) throws {
    scratch = try Scratch()
    let driver = try Running(
      ["chromedriver", "--port=0"], in: scratch.path, variables: ["TMPDIR": "\(scratch.path)"])
    self.driver = driver
    address =
      "http://127.0.0.1:\(try eventually("the driver's port") { driver.outputSoFar.firstMatch(of: /successfully on port (\d+)/)?.1 })/session"
    let quiet = [
      "--headless=new", "--no-sandbox", "--disable-gpu", "--no-proxy-server",
      "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    let options = JSONValue.record([
      "goog:chromeOptions": JSONValue.record(["args": quiet + flags]),
      "unhandledPromptBehavior": "accept",
    ])
    address +=
      "/"
      + (try call("", .record(["capabilities": JSONValue.record(["alwaysMatch": options])])).get(
        "sessionId"))
  }

  deinit {
    _ = try? scratch.run(["curl", "-s", "--noproxy", "*", "-X", "DELETE", address])
    driver.send(SIGTERM)
    _ = try? driver.finish()
  }

  @discardableResult
  func call(_ path: String, _ body: JSONValue = .emptyObject) throws -> JSONValue {
    try scratch.run(
      ["curl", "-s", "--noproxy", "*", "--data-binary", "@-", address + path], input: body.line
    ).json["value"] ?? .null
  }

  func open(_ url: String) throws { try call("/url", .record(["url": url])) }

  @discardableResult
  func script(_ source: String) throws -> JSONValue {
    try call("/execute/sync", .record(["script": source, "args": [String]()]))
  }

  var text: String {
    get throws {
      try script("return document.readyState == 'complete' ? document.body.innerText : ''").string
        ?? ""
    }
  }

  func see(_ words: String, at source: SourceLocation = #_sourceLocation) throws {
    let deadline = Date() + patience
    while try !text.contains(words), Date() < deadline { usleep(30_000) }
    let seen = try text
    try #require(seen.contains(words), sourceLocation: source)
  }

  /// Presses the link, button or choice with these words.
  func click(_ words: String, at source: SourceLocation = #_sourceLocation) throws {
    try act(
      "click", on: "//*[self::a or self::button or self::label][normalize-space() = '\(words)']",
      .emptyObject, source)
  }

  /// Types into the field whose label starts with these words.
  func type(_ text: String, into label: String, at source: SourceLocation = #_sourceLocation) throws
  {
    try act(
      "value",
      on: "//label[starts-with(normalize-space(), '\(label)')]//*[self::input or self::textarea]",
      .record(["text": text]), source)
  }

  /// Types into the element that a CSS selector finds.
  func type(_ text: String, at selector: String, at source: SourceLocation = #_sourceLocation)
    throws
  {
    try act("value", on: selector, using: "css selector", .record(["text": text]), source)
  }

  func setWidth(_ width: Int, height: Int = 900) throws {
    self.width = width
    let size = JSONValue.record([
      "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false,
    ])
    try call(
      "/goog/cdp/execute", .record(["cmd": "Emulation.setDeviceMetricsOverride", "params": size]))
  }

  func saveDownloads(in folder: Path) throws {
    let behaviour = JSONValue.record(["behavior": "allow", "downloadPath": folder])
    try call(
      "/goog/cdp/execute", .record(["cmd": "Browser.setDownloadBehavior", "params": behaviour]))
  }

  /// A PNG of what is in view.
  func screenshot() throws -> Bytes {
    let command = JSONValue.record([
      "cmd": "Page.captureScreenshot", "params": JSONValue.emptyObject,
    ])
    return Bytes(
      Data(base64Encoded: try call("/goog/cdp/execute", command).get("data") as String) ?? Data())
  }

  /// If `SCREENSHOTS` names a folder, saves the whole page there at a phone's width and a laptop's.
  func snap(_ name: String) throws {
    guard let folder = ProcessInfo.processInfo.environment["SCREENSHOTS"] else { return }
    let usual = width
    for width in [360, 1280] {
      try setWidth(width)
      let height = try script("return document.documentElement.scrollHeight").number?.int ?? 900
      try setWidth(width, height: min(height, 4000))
      try (Path(folder) / "\(name)-\(width).png").put(screenshot())
    }
    try setWidth(usual)
  }

  private func act(
    _ action: String, on path: String, using language: String = "xpath", _ body: JSONValue,
    _ source: SourceLocation
  )
    throws
  {
    _ = try eventually(path, at: source) { () -> Bool? in
      let query = language == "xpath" ? "(\(path))[last()]" : path
      let found = try call("/element", .record(["using": language, "value": query]))
      guard found["error"] == nil, let id = found.object?.members.first?.value.string else {
        return nil
      }
      // Clear of the bars at the top and bottom, as a person would scroll it.
      try call(
        "/execute/sync",
        .record(["script": "arguments[0].scrollIntoView({block: 'center'})", "args": [found]]))
      return try call("/element/\(id)/\(action)", body)["error"] == nil ? true : nil
    }
  }
}
