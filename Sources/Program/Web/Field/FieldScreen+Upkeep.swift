import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelPlatform

/// Locking and checking the store, making room in it, and rejoining its depot.
extension FieldScreen {
  /// For the first page of a store that is open.
  var lockOffer: HTML {
    #"<p><a href="lock">\#(tr("A thief could read your reports. Lock them with a passphrase."))</a></p>"#
  }

  func lockPage(after failure: HTML = "") throws -> Response {
    let present = Parts.input(
      tr("Your passphrase until now"), name: "present", type: "password", isRequired: true)
    let title = device.isLocked ? tr("Change the passphrase") : tr("Lock your reports")
    return try show(
      title, failure,
      """
      <p>\(tr("With a passphrase, a thief cannot read them. If you forget it, only the depot can rescue them."))</p>
      <form method="post" action="lock">\(if: device.isLocked, present)\(Parts.passphraseFields)<button class="primary">\(title)</button></form>
      """)
  }

  func lock() throws -> Response {
    do {
      try app.job.refuseIfRunning()
      let lock = try PassphraseLock(request.newPassphrase() ?? "")
      let checked = try DeviceEngine(opening: device.folder, environment: device.environment) {
        try PassphraseLock(request["present"] ?? "")
      }
      try app.use(checked.lock(with: lock))
      return Response(redirect: "./")
    } catch {
      return try lockPage(after: Parts.failure(SatchelError(error)))
    }
  }

  func rejoinPage(after failure: HTML = "") throws -> Response {
    let chooser = InviteChooser(app.sticks, request)
    let form: HTML =
      #"<form method="post" action="rejoin">\#(chooser.fields)<button class="primary">\#(tr("Rejoin"))</button></form>"#
    return try show(
      tr("Rejoin the depot"), failure,
      "<p>\(tr("Do this only if the office itself has asked you to. All your work stays."))</p>",
      chooser.absence(lookingAgainAt: "rejoin") ?? form)
  }

  func rejoin() throws -> Response {
    do {
      try app.job.refuseIfRunning()
      let (invite, code) = try InviteChooser(app.sticks, request).chosen()
      try device.depotPin.rejoin(invite: invite, code: code)
    } catch {
      return try rejoinPage(after: Parts.failure(SatchelError(error)))
    }
    let words = tr("The next sync sends again all that this device has.")
    return try show(
      tr("Rejoin the depot"), Parts.notice(tr("✓ You have rejoined."), words, kind: "good"),
      #"<a class="button" href="sync">\#(tr("Go on"))</a>"#)
  }

  func roomPage(after outcome: HTML = "") throws -> Response {
    let (backedUp, others) = try device.cleanup.removable()
    let oneCopy = tr(
      "Confirmed reports that the depot has not backed up: \(others.grouped). If you remove them, it has the only copy."
    )
    let removeSafe = Parts.button(tr("Remove those"), posting: "room", kind: "primary")
    let removeAll = Parts.button(
      tr("Remove all confirmed reports"), posting: link("room", ["all": 1]), confirming: oneCopy)
    return try show(
      tr("Make room"), outcome, "<p>\(tr("\(try device.disk.freeBytes().asByteSize) free"))</p>",
      "<p>\(tr("Confirmed reports that the depot and another place both hold: \(backedUp.grouped)."))</p>",
      backedUp > 0 ? removeSafe : "", others > 0 ? "<p>\(oneCopy)</p>\(removeAll)" : "")
  }

  func makeRoom() throws -> Response {
    try app.job.refuseIfRunning()
    let result =
      try request["all"] == nil
      ? device.cleanup.removeBackedUp() : device.cleanup.removeAllSynced(isConfirmed: true)
    return try roomPage(
      after: Parts.notice(tr("✓ That freed \(result.bytesFreed.asByteSize)."), kind: "good"))
  }

  func checkPage() throws -> Response {
    try show(
      tr("Check this device"),
      "<p>\(tr("A check reads every report and photo again, and finds what the disk has damaged."))</p>",
      Parts.button(tr("Check it now"), posting: "check", kind: "primary"),
      app.job.panel(on: "check"))
  }

  func check() throws -> Response {
    let isGivingUp = request["give-up"] != nil
    try app.job.startOrRefuse(app.environment, Job.Subject(page: "check"), caution: Job.noCaution) {
      [app] in
      guard let checker = try app.device($0)?.checker else { return nil }
      if isGivingUp { _ = try checker.check(givingUp: true) }
      let result = try checker.check()
      let giveUp = Parts.button(
        tr("Go on without what is damaged"), posting: link("check", ["give-up": 1]),
        confirming: tr(
          "Reports then go without their damaged photos. A damaged report becomes a draft, for you to look over."
        ))
      return "\(Parts.findings(of: result))\(if: !result.faults.isEmpty, giveUp)"
    }
    return Response(redirect: "check")
  }
}
