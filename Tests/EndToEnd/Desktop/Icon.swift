import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

/// A press on a desktop entry, in a home of its own. The real `xdg-open` hands the address to a
/// browser that only writes it down.
final class Icon {
  /// The private file that the browser was given, and where that leads.
  let page: Path
  let url: String
  let process: Running

  init(_ entry: String, in home: Scratch, sticksIn media: Path, variables: [String: String] = [:])
    throws
  {
    let text = try (projectFolder / "Desktop/satchel-\(entry).desktop").bytes.text
    let command = try #require(text.firstMatch(of: /Exec=(.*)/)).1.split(separator: " ").map(
      String.init)
    try home.shell(
      #"rm -f opened; printf '#!/bin/sh\necho "$1" >opening; mv opening opened\n' >browser; chmod +x browser"#
    )
    process = try Running(
      command + ["--media", "\(media)"], in: home.path,
      variables: variables.merging(["BROWSER": "\(home.path)/browser"]) { $1 })
    let page = try Path(
      eventually("the browser opened") { try? (home.path / "opened").bytes.text.trimmed })
    let address = try #require(page.bytes.text.firstMatch(of: /href="(.*?)"/))
    #expect(try home.shell("stat -c %a '\(page)'") == "600\n")
    self.page = page
    url = String(address.1)
  }

  deinit { process.stop() }

  var base: String { String(url.prefix { $0 != "?" }) }
}
