import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelProcess

/// Filling in reports.
enum DeviceDraftCommands {
  static let all = [new, answer, attach, detach, discard, complete, add, amend]

  private static let assignment = Option(
    "--assignment ID", "The assignment that the report answers")
  private static let form = Option("--form ID", "The form, for a report with no assignment")
  private static let step = Option("--step NUMBER", "The step of the form that you are on, from 0")
  private static let field = Option("--field FIELD", "The slot or field that the photos are for")
  private static let caption = Option("--caption TEXT", "A caption for the photos")
  private static let photo = Option("--photo FILE…", "A photo to attach")
  private static let batch = Option(
    "--batch FILE", "Many reports as JSON Lines of form or assignment, answers and photos")

  private static func subject(_ call: Invocation) throws -> ReportSubject {
    try call.exactlyOne(of: assignment, form)
    return try call[assignment].map(ReportSubject.assignment) ?? .form(call.require(form))
  }

  private static let new = Command("device new", "Start a draft", options: [assignment, form]) {
    call in
    let subject = try subject(call)
    let device = try call.device()
    let warnings = try device.assignments.warnings(onStarting: [subject])
    let id = try device.drafts.start(subject)
    return Outcome(.record(["reportId": id]), warnings: warnings) { screen in
      screen.line(call.has(.quiet) ? id.short : "Started the draft \(id.short).")
      screen.summary(
        "Next: `satchel device answer \(id.short) --set FIELD=VALUE`. `satchel device show \(id.short)` lists the fields."
      )
    }
  }

  private static let answer = Command(
    "device answer REPORT", "Save answers in a draft", options: [.answers, .encoding, .set, step]
  ) { call in
    guard [.answers, .set, step].contains(where: call.has) else {
      throw call.command.misuse("Give --answers FILE or --set FIELD=VALUE.")
    }
    let (device, id) = try call.deviceAndReport()
    let warnings = try device.drafts.answer(id, edits: call.edits(), step: call.number(step))
    let faults = try device.reports.show(id).faults
    let changes = try device.drafts.changes(in: id)
    return Outcome(
      .record(["reportId": id, "faults": faults, "changes": changes]), warnings: warnings
    ) { screen in
      if !changes.isEmpty { screen.changes(changes) }
      screen.summary(
        faults.isEmpty
          ? "Saved. The draft \(id.short) can be completed."
          : "Saved. Before the draft \(id.short) can be completed:")
      for fault in faults { screen.summary("  \(fault)") }
    }
  }

  private static let attach = Command(
    "device attach REPORT FILE…", "Attach photos or other files to a draft",
    options: [field, caption]
  ) { call in
    let (device, id) = try call.deviceAndReport()
    let result = try device.attachments.attach(
      call.paths.dropFirst().map { NewPhoto($0, field: call[field], caption: call[caption]) },
      to: id)
    let photos = result.photos
    let reduced = result.photos.count(where: \.isReduced)
    return Outcome(
      .record(["reportId": id, "photos": photos]), warnings: result.warnings,
      summary:
        "The draft \(id.short) has \(photos.count.counted("photo")), \(photos.totalBytes.asByteSize) in all\(reduced > 0 ? " (\(reduced.counted("reduced copy", plural: "reduced copies")))" : "")."
    )
  }

  private static let detach = Command(
    "device detach REPORT PHOTO", "Take a photo off a draft, by its name or hash"
  ) { call in
    let (device, id) = try call.deviceAndReport()
    let removed = try device.attachments.detach(call.arguments[1], from: id)
    return Outcome(
      .record(["reportId": id, "detached": removed]),
      summary: "Took \(removed[0].name) off the draft \(id.short).")
  }

  private static let discard = Command("device discard REPORT", "Throw a draft away") { call in
    let (device, id) = try call.deviceAndReport()
    try device.drafts.discard(id)
    return Outcome(.record(["reportId": id]), summary: "Discarded the draft \(id.short).")
  }

  private static let complete = Command(
    "device complete REPORT", "Check a draft, sign it and queue it for export", options: [.by]
  ) { call in
    let (device, id) = try call.deviceAndReport()
    let completion = try device.drafts.complete(id, by: call[.by])
    return Outcome(
      .record([
        "reportId": id, "operationId": completion.operationID, "changes": completion.changes,
      ]),
      warnings: completion.warnings
    ) { screen in
      if !completion.changes.isEmpty { screen.changes(completion.changes) }
      screen.summary("The report \(id.short) is queued. Next: `satchel device export DIR`.")
    }
  }

  private static let add = Command(
    "device add", "Start, answer and complete reports at once",
    options: [assignment, form, .answers, .encoding, .set, photo, field, batch, .by]
  ) { call in
    if try call.exactlyOne(of: assignment, form, batch) == batch.name {
      guard ![.answers, .set, photo, field].contains(where: call.has) else {
        throw call.command.misuse("With --batch, answers and photos come from the file.")
      }
      let name = try call.require(batch)
      let device = try call.device()
      let result = try call.withFile(name) {
        try device.adder.add(
          NewReport.batch(
            saved: $0.savedText(in: call[.encoding]), in: Path(argument: name).folder),
          by: call[.by])
      }
      return Outcome(
        .record(["added": result.added.count, "reports": result.added]), warnings: result.warnings
      ) {
        $0.summary("Added and queued \(result.added.count.counted("report")).")
      }
    }
    guard call.has(.answers) || call.has(.set) else {
      throw call.command.misuse("Give --answers FILE or --set FIELD=VALUE.")
    }
    let report = NewReport(
      try subject(call), edits: try call.edits(),
      photos: call.all(photo).map { NewPhoto(Path(argument: $0), field: call[field]) }
    )
    let (added, warnings) = try call.device().adder.add([report], by: call[.by])
    return Outcome(
      added[0].json, warnings: warnings, summary: "The report \(added[0].reportID.short) is queued."
    )
  }

  private static let amend = Command(
    "device amend REPORT", "Open a draft of a completed report",
    options: [.answers, .encoding, .set, .dryRun]
  ) { call in
    let (device, id) = try call.deviceAndReport()
    let isDryRun = call.has(.dryRun)
    let edits = try call.edits()
    let result = try device.drafts.amend(id, edits: edits, isDryRun: isDryRun)
    return Outcome(
      .record(["reportId": id, "changes": result.changes, "dryRun": isDryRun]),
      warnings: result.warnings
    ) { screen in
      if !edits.isEmpty || !result.changes.isEmpty { screen.changes(result.changes) }
      screen.summary(
        isDryRun
          ? "Dry run, so nothing was changed."
          : "The report \(id.short) is open as a draft. When it is right: `satchel device complete \(id.short)`."
      )
    }
  }
}

extension Invocation {
  /// For the commands whose first argument is a report.
  func deviceAndReport() throws -> (DeviceEngine, ReportID) {
    let device = try device()
    return (device, try device.reports.id(matching: arguments[0]))
  }
}
