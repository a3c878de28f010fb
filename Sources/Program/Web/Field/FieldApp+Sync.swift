import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelSync

/// Syncing with a stick or over the network, behind the screens.
extension FieldApp {
  func syncPage(of device: DeviceEngine) throws -> HTML {
    let stick =
      frame.isUnattended && sticks.all.isEmpty
      ? "<p>\(tr("Plug a stick into the box. It is synced by itself, and this page says when to unplug it."))</p>"
      : sticks.chooser(
        allowingSeveral: false, buttons: #"<button class="primary">\#(tr("Sync now"))</button>"#)
    let tasks = [
      ("phones", tr("Take reports from phones")), ("room", tr("Make room")),
      ("check", tr("Check this device")),
      ("lock", device.isLocked ? tr("Change the passphrase") : tr("Lock your reports")),
      ("rejoin", tr("Rejoin the depot")),
    ]
    let links = tasks.map { #"<li><a href="\#($0)">\#($1)</a></li>"# as HTML }
    return """
      <div data-fresh="stick">\(stick)\(sticks.ejectButtons(returningTo: "sync"))</div>\(try networkPanel(of: device))\(job.panel(on: "sync"))
      <ul class="tasks">\(links)</ul>
      <details><summary>\(tr("This device's fingerprint"))</summary><code>\(device.signingKey.fingerprint)</code></details>
      """
  }

  func syncStick(_ request: Request) throws -> Response {
    let stick = try sticks.chosen(in: request)[0]
    try job.startOrRefuse(environment, Job.Subject(page: "sync", sticks: [stick])) { [self] in
      try device($0).map { Self.describe(try $0.stickSync.sync(with: stick), isByStick: true) }
    }
    return Response(redirect: "sync")
  }

  /// An address that is typed is kept for the next time.
  func syncOverNetwork(_ request: Request, from opened: DeviceEngine) throws -> Response {
    let address =
      try depot ?? DepotAddress(request.require("url").trimmed, authorities: .ofThisProcess)
    if depot == nil { try opened.networkSync.keep(url: address.description) }
    try job.startOrRefuse(environment, Job.Subject(page: "sync"), caution: Job.noCaution) {
      [self] in
      try device($0).map { try Self.sync($0, with: address) }
    }
    return Response(redirect: "sync")
  }

  private func networkPanel(of device: DeviceEngine) throws -> HTML {
    let kept = try device.networkSync.keptURL()
    let address: HTML =
      depot.map { "<p><bdi>\($0)</bdi></p>" }
      ?? Parts.input(tr("The depot's address"), name: "url", value: kept, isRequired: true)
    return """
      <details \(if: depot != nil || kept != nil, "open")><summary>\(tr("Network"))</summary><form method="post" action="sync-network">
      \(address)<div class="buttons"><button class="primary">\(tr("Sync over the network"))</button></div></form></details>
      """
  }

  /// Syncs a stick that has come, and ejects it. While the store is locked, the stick waits.
  func tend(_ present: [Path]) {
    guard let stick = stickWatch.withLock({ $0.due(among: present) }).first, isOpen else { return }
    // Nobody has asked for it, so it speaks as the last browser did.
    let hasBegun = Reader.$current.withValue(lastReader.withLock { $0 }) {
      job.start(environment, Job.Subject(page: "sync", sticks: [stick])) { [self] in
        try syncAndEject(stick, $0)
      }
    }
    if hasBegun { stickWatch.withLock { $0.noteSyncing(stick) } }
  }

  private func syncAndEject(_ stick: Path, _ environment: Environment) throws -> HTML? {
    let outcome = Result { try device(environment)?.stickSync.sync(with: stick) }
    // Nobody can eject it at the box, so that is done after a failure too.
    let obstacles = sticks.ejectIfMounted(stick)
    guard var result = try outcome.get() else { return nil }
    result.sent.warnings += obstacles
    return Self.describe(result, isByStick: true)
  }

  /// Picks up the receipts on any stick, unasked.
  func catchUp(overNetwork: Bool) {
    // A box syncs its sticks whole.
    let present = frame.isUnattended ? [] : sticks.all
    let address = overNetwork ? depot : nil
    guard address != nil || !present.isEmpty else { return }
    job.start(
      environment, Job.Subject(page: "sync"),
      caution: present.isEmpty ? Job.noCaution : Job.stickCaution
    ) {
      [self] environment in
      guard let device = try device(environment) else { return nil }
      var news = try present.compactMap { try Self.pickUp(from: $0, device) }
      if let address { news.append(try Self.sync(device, with: address)) }
      return news.isEmpty ? nil : "\(news)"
    }
  }

  /// Nobody asked for this, so a stick is spoken of only when it has news or something is wrong.
  private static func pickUp(from stick: Path, _ device: DeviceEngine) throws -> HTML? {
    do {
      let result = try device.receiver.receive(from: [stick])
      let isQuiet = result.receiptCount == 0 && result.refused.isEmpty && result.warnings.isEmpty
      return isQuiet ? nil : describe(result)
    } catch let error as SatchelError where error.code != .cancelled {
      return Parts.failure(error.located(in: tr("Looking for receipts on \(stick.name)")))
    }
  }

  private static func sync(_ device: DeviceEngine, with depot: DepotAddress) throws -> HTML {
    describe(try device.networkSync.sync(over: depot.link()), isByStick: false)
  }

  private static func describe(_ result: SyncResult, isByStick: Bool) -> HTML {
    let sent = result.sent
    let left = sent.remainingReportCount
    let load = tr("\(sent.reports.counted("report")) and \(sent.photos.counted("photo"))")
    let words =
      if sent.operations + sent.photos == 0 {
        left > 0 ? tr("Nothing was sent.") : tr("There was nothing new to send.")
      } else if isByStick {
        tr(
          "On the stick: \(load). Send it to the depot. They stay here until its receipt comes back."
        )
      } else {
        tr("Sent to the depot: \(load).")
      }
    let problem: String? =
      if left > 0 {
        tr("\(left, "report") did not go.")
      } else if !result.received.refused.isEmpty {
        tr("A receipt could not be used.")
      } else {
        nil
      }
    let top: HTML =
      if let setback = result.setback {
        Parts.notice(
          setback.message, setback.forScreens.hint, kind: setback.code == .syncOffline ? "" : "bad")
      } else if isByStick {
        Parts.stickOutcome(problem, words, warnings: result.warnings)
      } else {
        Parts.notice(problem ?? tr("✓ Done."), words, kind: problem == nil ? "good" : "warn")
      }
    return "\(top)\(Parts.warnings(sent.warnings))\(describe(result.received))"
  }

  private static func describe(_ result: ReceiveResult) -> HTML {
    let needed = result.counts.toSettle
    let news = Parts.notice(
      tr("A receipt has come from the depot."),
      tr(
        "\(result.counts[.synced].grouped) confirmed, \(result.counts[.pending].grouped) not yet confirmed, \(needed.grouped) for you to look at."
      ),
      kind: needed == 0 ? "good" : "warn")
    return
      "\(if: result.receiptCount > 0, news)\(Parts.warnings(result.warnings + result.refused.map { Warning($0.error.located(in: $0.path.name)) }))"
  }
}
