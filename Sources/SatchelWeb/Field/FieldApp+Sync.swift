import SatchelCore
import SatchelDevice
import SatchelStorage

/// Syncing with a stick or over the network, behind the screens.
extension FieldApp {
  private static let networkCaution = "You can go on with your reports."

  var syncPage: HTML {
    let network = depot.map {
      #"<p><b>Network</b><br><bdi>\#($0)</bdi></p><div class="buttons">\#(Parts.button("Sync over the network", posting: link("sync", ["network": 1]), kind: "primary"))</div>"#
        as HTML
    }
    let stick = sticks.chooser(
      allowingSeveral: false, buttons: #"<button class="primary">Sync now</button>"#)
    return #"\#(network ?? "")\#(stick)<div id="job">\#(job.html)</div>"#
  }

  func sync(_ request: Request) throws -> Response {
    let stick = request["network"] != nil && depot != nil ? nil : try sticks.chosen(in: request)[0]
    let hasStarted = try job.start(
      environment, caution: stick == nil ? Self.networkCaution : Job.stickCaution
    ) { [self] environment in
      guard let device = try device(environment) else { return nil }
      guard let stick else { return try syncOverNetwork(device) }
      return Self.describe(
        try device.sync(with: stick), title: "✓ Done. \(stick.name) is safe to unplug.",
        verb: "Wrote", device)
    }
    guard hasStarted else {
      throw SatchelError(
        .wrongState, "A sync is already running.",
        hint: "Wait for it to end, then press the button again.")
    }
    return Response(redirect: "sync")
  }

  /// Picks up the receipts on any stick, unasked.
  func catchUp(overNetwork: Bool) throws {
    let (present, usesNetwork) = (sticks.all, overNetwork && depot != nil)
    guard usesNetwork || !present.isEmpty else { return }
    try job.start(environment, caution: present.isEmpty ? Self.networkCaution : Job.stickCaution) {
      [self] environment in
      guard let device = try device(environment) else { return nil }
      // Nobody asked for this, so a stick is spoken of only when it has news.
      let news = (present.isEmpty ? nil : try? device.receive(from: present)).flatMap {
        $0.receiptCount > 0 ? Self.describe($0) : nil
      }
      return usesNetwork ? "\(news ?? "")\(try syncOverNetwork(device) ?? "")" : news
    }
  }

  private func syncOverNetwork(_ device: DeviceEngine) throws -> HTML? {
    try depot.map {
      Self.describe(try device.sync(over: $0.link()), title: "✓ Done.", verb: "Sent", device)
    }
  }

  private static func describe(
    _ result: SyncResult, title: String, verb: String, _ device: DeviceEngine
  ) -> HTML {
    let sent = result.sent
    let words =
      sent.operations + sent.photos == 0
      ? "There was nothing new to send."
      : "\(verb) \(sent.operations.counted("change")) and \(sent.photos.counted("photo"))."
    let left = Parts.notice(
      "\(sent.remainingReportCount.counted("report")) did not go.", kind: "warn")
    let top: HTML =
      result.setback.map {
        Parts.notice($0.message, $0.hint, kind: $0.code == .syncOffline ? "" : "bad")
      }
      ?? "\(Parts.notice(title, "\(words) Synced \(device.environment.now().readable).", kind: "good"))\(if: sent.remainingReportCount > 0, left)"
    return "\(top)\(Parts.warnings(sent.warnings))\(describe(result.received))"
  }

  private static func describe(_ result: ReceiveResult) -> HTML {
    let needed = result.counts[.conflict] + result.counts[.rejected]
    let news = Parts.notice(
      "A receipt has come from the depot.",
      "\(result.counts[.synced].grouped) confirmed, \(result.counts[.pending].grouped) pending, \(needed.grouped) for you to look at.",
      kind: "good")
    return
      "\(if: result.receiptCount > 0, news)\(Parts.warnings(result.warnings + result.refused.map { Warning($0.error.located(in: $0.path.name)) }))"
  }
}
