import SatchelCore
import SatchelDepot
import SatchelHTML
import SatchelHTTP
import SatchelPlatform

/// The sticks that are plugged in.
struct Sticks: Sendable {
  /// A folder in which each folder counts as a stick, in place of the system's mount points.
  let parent: Path?
  let files: any FileSystem

  var all: [Path] {
    func folders(in path: Path) -> [Path] { ((try? files.list(path)) ?? []).filter(files.isFolder) }
    if let parent { return folders(in: parent) }
    func isMounted(_ path: Path) -> Bool {
      (try? files.status(of: path))?.identity.device
        != (try? files.status(of: path.folder))?.identity.device
    }
    return ["/media", "/run/media"].flatMap { folders(in: Path($0)) }.flatMap {
      isMounted($0) ? [$0] : folders(in: $0).filter(isMounted)
    }
  }

  /// Only a stick that is on offer can be chosen, so a page cannot name any other folder.
  func chosen(in request: Request) throws -> [Path] {
    let chosen = all.filter { request.all("stick").contains($0.description) }
    guard !chosen.isEmpty else {
      throw SatchelError(
        .mediumMissing, "No stick is chosen, or it has been unplugged.",
        hint: "Plug it in, go back and choose it.")
    }
    return chosen
  }

  static let noneNotice: HTML = """
    <div class="notice"><strong>No stick is plugged in.</strong><p>Plug one in, and open it if your computer asks.</p></div>\
    <a class="button" href="">Look again</a>
    """

  func chooser(
    allowingSeveral: Bool, posting address: String = "", fields: HTML = "", buttons: HTML
  ) -> HTML {
    choices(allowingSeveral: allowingSeveral).map {
      #"<form method="post" action="\#(address)">\#($0)\#(fields)<div class="buttons">\#(buttons)</div></form>"#
    } ?? Self.noneNotice
  }

  /// Nil if no stick is plugged in.
  func choices(allowingSeveral: Bool) -> HTML? {
    let sticks = all
    guard !sticks.isEmpty else { return nil }
    let options = sticks.enumerated().map { index, stick -> HTML in
      """
      <label class="choice"><input type="\(allowingSeveral ? "checkbox" : "radio")" name="stick" value="\(stick)" \(if: allowingSeveral || index == 0, "checked")>
      <span><bdi>\(stick.name)</bdi> <small>\(((try? files.freeBytes(at: stick)) ?? 0).asByteSize) free</small></span></label>
      """
    }
    return "<fieldset><legend>Stick</legend>\(options)</fieldset>"
  }
}
