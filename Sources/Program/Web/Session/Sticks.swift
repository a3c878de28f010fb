import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelProcess
import SatchelStorage

/// The sticks that are plugged in.
struct Sticks: Sendable {
  /// A folder in which each folder counts as a stick, in place of the system's mount points.
  let parent: Path?
  let environment: Environment

  private var files: any FileSystem { environment.files }

  private var finder: StickFinder { StickFinder(files) }

  var all: [Path] { parent.map(finder.folders(in:)) ?? finder.mounted }

  /// What is at the top of each stick, and one folder down.
  func contents() -> [Path] {
    func list(_ folder: Path) -> [Path] {
      ((try? files.list(folder)) ?? []).filter { !DesktopFiles.include($0.name) }.sorted()
    }
    return all.flatMap(list).flatMap { [$0] + list($0) }
  }

  /// Only a stick that is on offer can be chosen, so a page cannot name any other folder.
  func chosen(in request: Request) throws -> [Path] {
    let chosen = all.filter { request.all("stick").contains($0.description) }
    guard !chosen.isEmpty else {
      throw SatchelError(
        .mediumMissing, tr("No stick is chosen, or it has been unplugged."),
        hint: tr("Plug it in, go back and choose it."))
    }
    return chosen
  }

  static var noneNotice: HTML {
    """
    <div class="notice"><strong>\(tr("No stick is plugged in."))</strong><p>\(tr("Plug one in, and open it if your computer asks."))</p></div>\
    <a class="button" href="">\(tr("Look again"))</a>
    """
  }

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
      <span><bdi>\(stick.name)</bdi> <small>\(tr("\(((try? files.freeBytes(at: stick)) ?? 0).asByteSize) free"))</small></span></label>
      """
    }
    return "<fieldset><legend>\(tr("Stick"))</legend>\(options)</fieldset>"
  }

  func ejectButtons(returningTo page: String) -> HTML {
    let buttons = (Udisks(environment) == nil ? [] : all.filter(finder.isMounted)).map {
      Parts.button(tr("Eject \($0.name)"), posting: link("eject", ["stick": $0, "back": page]))
    }
    return "\(if: !buttons.isEmpty, #"<div class="buttons">\#(buttons)</div>"#)"
  }

  /// As a job, so that it never cuts into a sync, an import or a backup.
  func eject(_ request: Request, as job: Job) throws -> Response {
    let stick = try chosen(in: request)[0]
    try job.startOrRefuse(environment, Job.Subject(page: request.pageToReturnTo)) { environment in
      try Udisks(environment).map { udisks in
        try udisks.eject(stick)
        return Parts.notice(tr("✓ \(stick.name) is ejected. You can unplug it."), kind: "good")
      }
    }
    return Response(redirect: request.pageToReturnTo)
  }

  /// Returns what keeps it from being unplugged, if anything does.
  func ejectIfMounted(_ stick: Path) -> [Warning] {
    do {
      if finder.isMounted(stick) { try Udisks(environment)?.eject(stick) }
      return []
    } catch {
      return [Warning(.notFlushed, SatchelError(error).message)]
    }
  }
}
