import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform

/// ODK Collect's phones at a device, and an ODK server behind a depot.
enum PhoneCommands {
  static let all = [forward, collect, add, list, revoke, finish]

  private static let person = Option(
    "--by NAME", "Who filled them in (default: the user name in each form)")
  private static let putForms = Option(
    "--put-forms", "Also put the forms and assignments on the phone")
  private static let url = Option(
    "--url URL", "Where the phone reaches this device (default: where phones were last served)")
  private static let form = Option("--form ID", "Only submissions on this form")
  private static let retries = Option(
    "--retries N", "How often to try a busy server again (default: \(Backoff.defaultRetries))")

  private static let allowHTTP = Option(
    "--allow-http", "Send to another machine with no encryption, on a network that you trust")

  private static let collect = Command(
    "device collect PATH…", "Take in the finalized forms from a phone's folder, or a zip of it",
    options: [.yes, person, putForms]
  ) { call in
    let device = try call.device()
    let putter = call.has(putForms) ? try device.formPutter(phones: call.paths) : nil
    let collector = try device.collector(person: call[person])
    var result = try call.confirming { try collector.collect(from: call.paths, isConfirmed: $0) }
    var formCount: Int?
    // What was collected is signed by now, and must still be told.
    do { formCount = try putter?.put() } catch let error as SatchelError
      where error.code != .cancelled
    {
      result.warnings.append(Warning(error.located(in: "The forms are not all on the phone")))
    }
    return Outcome(
      result.json.adding(.sparse(["formsPut": formCount])), warnings: result.warnings,
      status: result.warnings.isEmpty ? 0 : 3
    ) { screen in
      draw(result, screen)
      if let formCount {
        screen.summary(
          "Put \(formCount.counted("form")) on the phone. Eject it before you unplug it.")
      }
    }
  }

  private static func draw(_ result: CollectResult, _ screen: Screen) {
    guard result.added + result.repeats + result.drafts + result.warnings.count > 0 else {
      return screen.line(
        "No filled-in forms were found. Collect keeps them under Android/data/org.odk.collect.android."
      )
    }
    screen.summary(
      "Signed \(result.added.counted("submission")). Left alone: \(result.repeats.grouped) that this device already has, and \(result.drafts.counted("draft"))."
    )
    if result.added > 0 { screen.summary("They go out with the next export.") }
  }

  private static let add = Command(
    "device phone add NAME",
    "Let a person's phone send by Wi-Fi, and show the QR code that sets it up", options: [url]
  ) { call in
    let setup = try call.device().setUpPhone(of: call.arguments[0], at: call[url])
    let code = try QRCode(setup.code)
    return Outcome(setup.json) { screen in
      screen.summary("In ODK Collect, add a project and scan this. It is shown only once.")
      if !call.has(.quiet) { screen.qrCode(code.rows) }
      screen.summary("Or type this as the server's address:")
      screen.line(setup.serverURL)
      screen.summary(
        "The phone can send while `satchel device serve --phones \(PhoneSetup.usualEndpoint)` runs."
      )
    }
  }

  private static let list = Command(
    "device phone list", "List the phones, and what has not come whole from them"
  ) { call in
    let device = try call.device()
    let (phones, unfinished) = try (device.phones.all(), device.submissions.unfinished())
    return Outcome(.record(["phones": phones, "unfinished": unfinished.map(json)])) { screen in
      screen.table(
        ["PHONE", "ADDED", "LAST SENT", ""],
        phones.map {
          [
            $0.name, "\($0.added.day)", $0.lastHeard?.readable ?? "never",
            $0.isRevoked ? "revoked" : "",
          ]
        })
      screen.summary("\(phones.count { !$0.isRevoked }.counted("phone")) can send.")
      guard !unfinished.isEmpty else { return }
      screen.heading("Unfinished")
      screen.table(
        ["REPORT", "FROM", "FILES SO FAR", "LAST PART CAME"],
        unfinished.map {
          [
            $0.reportID.short, $0.person, $0.files.withoutSubmission.count.grouped,
            $0.received.readable,
          ]
        })
      screen.summary(Remedy.sendAgainOrSendOn.commandLineWords)
    }
  }

  private static let revoke = Command(
    "device phone revoke NAME", "Stop a phone from fetching forms and sending"
  ) { call in
    let phone = try call.device().phones.revoke(call.arguments[0])
    return Outcome(
      phone.json, summary: "The phone of \(phone.name) is revoked. What it has sent stays.")
  }

  private static let finish = Command(
    "device phone finish [REPORT]",
    "Sign what has come of unfinished submissions, so that it travels"
  ) { call in
    let records = try call.device().submissions.sendOn(call.arguments.first)
    return Outcome(
      .record(["reports": records.map(json)]),
      summary:
        "Signed \(records.count.counted("unfinished submission")). Files that come later still join them."
    )
  }

  private static func json(of record: SubmissionRecord) -> JSONValue {
    .record([
      "instanceId": record.submission.instanceID, "reportId": record.reportID, "by": record.person,
      "files": record.files.withoutSubmission.map(\.name), "received": record.received,
    ])
  }

  private static let forward = Command(
    "depot forward URL", "Send the accepted reports on XForms on to ODK Central or KoboToolbox",
    options: [form, retries, allowHTTP]
  ) { call in
    let address = try ODKAddress(call.arguments[0], authorities: .ofThisProcess)
    if !call.has(allowHTTP) { try address.refuseIfExposed() }
    let backoff = Backoff(retries: try call.number(retries) ?? Backoff.defaultRetries)
    let depot = try call.depot()
    let result = try Forwarder(depot.forwarding, to: address, backoff: backoff, depot.environment)
      .forward(
        onlyForm: call[form])
    return Outcome(result.json, status: result.problems.isEmpty ? 0 : 3) { screen in
      for problem in result.problems {
        let instance = problem.instanceID.map { " (\($0))" } ?? ""
        screen.problem("report \(problem.reportID.short)\(instance)", problem.error)
      }
      for omission in result.omissions { screen.summary(omission) }
      screen.summary("\(result.sentence(on: address)) \(result.problems.count.counted("problem")).")
    }
  }
}
