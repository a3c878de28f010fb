import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelProcess

/// Taking the finalized forms from a phone that is plugged in.
struct CablePanel {
  let app: FieldApp

  /// Collect and KoboCollect.
  private static let apps = ["org.odk.collect.android", "org.koboc.collect.android"]

  private var files: any FileSystem { app.environment.files }

  /// Each with the folders to search. Of a phone that is only the apps' own, since a cable is slow.
  private var sources: [(place: Path, folders: [Path])] {
    func folders(in path: Path) -> [Path] {
      ((try? files.list(path)) ?? []).filter(files.isFolder).sorted()
    }
    // Desktops mount a phone here, with a folder for each of its storages.
    let mounts =
      app.sticks.parent == nil
      ? Variables.path("XDG_RUNTIME_DIR").map { $0 / "gvfs" } : nil
    let phones = mounts.map(folders)?.filter { $0.name.hasPrefix("mtp:") } ?? []
    return (phones + app.sticks.all).compactMap { place in
      // Not translated: these are the names of folders.
      let own = ([place] + folders(in: place)).flatMap { storage in
        Self.apps.map { storage / "Android" / "data" / $0 }
      }.filter(files.isFolder)
      return own.isEmpty && phones.contains(place) ? nil : (place, own.isEmpty ? [place] : own)
    }
  }

  var html: HTML {
    let options = sources.map {
      (
        $0.place.description,
        String($0.place.name.trimmingPrefix("mtp:host=")).replacing("_", with: " ")
      )
    }
    let form: HTML = """
      <form method="post" action="collect">\(Parts.select(tr("Phone, or a stick with a copy of one"), name: "place", options: options))
      \(Parts.input(tr("Whose phone?"), name: "name"))\(Parts.tick(tr("Put the forms and assignments on it too"), name: "forms"))
      <div class="buttons"><button class="primary">\(tr("Collect"))</button></div></form>
      """
    let none: HTML = """
      <p>\(tr("Plug the phone in, unlock it, and allow file transfer."))</p><a class="button" href="phones">\(tr("Look again"))</a>
      """
    return
      "<h2>\(tr("By cable"))</h2>\(options.isEmpty ? none : form)\(app.job.panel(on: "phones"))"
  }

  /// Only what is on offer can be chosen, so a page cannot name any other folder.
  func collect(_ request: Request) throws -> Response {
    guard let folders = sources.first(where: { $0.place.description == request["place"] })?.folders
    else {
      throw SatchelError(
        .mediumMissing, tr("That phone has been unplugged."),
        hint: tr("Plug it in, go back and choose it."))
    }
    try app.job.startOrRefuse(
      app.environment, Job.Subject(page: "phones", sticks: []),
      caution: tr("Leave the phone plugged in.")
    ) { [app] in
      guard let device = try app.device($0) else { return nil }
      do {
        return try Self.collect(from: folders, on: device, request)
      } catch let error as SatchelError where error.code == .confirmationNeeded {
        let again = link("collect", keeping: request.parameters, changing: ["yes": 1])
        return
          "\(Parts.notice(error.message, kind: "warn"))\(Parts.button(tr("Take them all"), posting: again))"
      }
    }
    return Response(redirect: "phones")
  }

  private static func collect(from folders: [Path], on device: DeviceEngine, _ request: Request)
    throws -> HTML
  {
    let putter = request["forms"] == nil ? nil : try device.formPutter(phones: folders)
    let result = try device.collector(person: request.filled("name")).collect(
      from: folders, isConfirmed: request["yes"] != nil)
    let counts = tr(
      "New: \(result.added.grouped). Already here: \(result.repeats.grouped). Drafts, left on the phone: \(result.drafts.grouped)."
    )
    let isWhole = result.warnings.isEmpty
    let notice = Parts.notice(
      isWhole ? tr("✓ Done.") : tr("Not everything came. Keep the phone here."), counts,
      kind: isWhole ? "good" : "warn")
    var warnings = result.warnings
    // What was collected is signed by now, and must still be told.
    do { _ = try putter?.put() } catch let error as SatchelError where error.code != .cancelled {
      warnings.append(Warning(error))
    }
    return "\(notice)\(Parts.warnings(warnings))"
  }
}
