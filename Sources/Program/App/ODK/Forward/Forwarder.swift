import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform

package struct ForwardResult: Sendable {
  package struct Problem: Sendable {
    package let reportID: ReportID
    /// Nil where it is about the whole report.
    package var instanceID: String?
    /// The server's, if it refused.
    package var status: Int?
    package let error: SatchelError
  }

  package var sent = 0
  /// How many the server had from an earlier run, with all their files.
  package var repeats = 0
  package var problems: [Problem] = []
  /// The reports that are rightly not on the server, since they were made void first.
  package var void: [ReportID] = []
  /// The forms that no server can take, since they have no XForm, each with its count of reports.
  package var formsLeftOut: [String: Int] = [:]

  /// What was rightly not sent, in sentences.
  package var omissions: [String] {
    let ids = void.map(\.short).joined(separator: ", ")
    let forms = formsLeftOut.sorted(on: \.key).map { form, count in
      tr("Left out, since the form \(form) is no XForm: \(count, "report").")
    }
    return (void.isEmpty ? [] : [tr("Left out as void: \(ids).")]) + forms
  }

  package func sentence(on address: ODKAddress) -> String {
    tr("Sent \(sent, "submission") to \(address), which already had \(repeats.grouped).")
  }
}

/// Sends accepted reports on to an ODK server, each version in its turn, and names all that it leaves out (P6).
package final class Forwarder {
  private let forwarding: Forwarding
  private let address: ODKAddress
  private let server: ODKServer
  private let environment: Environment
  private var result = ForwardResult()
  /// Those that the server will take nothing of. Each is named once.
  private var refusedForms = Set<String>()

  package init(
    _ forwarding: Forwarding, to address: ODKAddress, backoff: Backoff, _ environment: Environment
  ) throws {
    self.forwarding = forwarding
    self.environment = environment
    self.address = address
    server = try ODKServer(address, backoff: backoff, environment)
  }

  /// It fails only if the server does before anything has been sent.
  package func forward(onlyForm form: String? = nil) throws -> ForwardResult {
    result = ForwardResult()
    refusedForms = []
    let (reports, waiting) = try forwarding.reports(on: form)
    let xforms = try forwarding.formsWithXForm()
    for (index, report) in reports.enumerated() where !refusedForms.contains(report.form) {
      try environment.report(
        ProgressEvent(tr("Forwarding"), done: index, of: reports.count, countsBytes: false))
      guard xforms.contains(report.form) else {
        result.formsLeftOut[report.form, default: 0] += 1
        continue
      }
      do { try forward(report.id) } catch let error as SatchelError
        where error.code == .storeDamaged
      {
        note(error, on: report.id)
      } catch let error as SatchelError where result.sent > 0 && error.code != .cancelled {
        note(
          error.located(in: tr("It stopped with \(reports.count - index, "report") to go")),
          on: report.id)
        break
      }
    }
    for id in waiting { note(Omission.undecided, on: id) }
    return result
  }

  private func forward(_ id: ReportID) throws {
    switch try forwarding.report(id, for: address.hash) {
    case .gone: break
    case .void(wasSent: true): note(Omission.voidSinceSent, on: id)
    case .void(wasSent: false): result.void.append(id)
    case .items(let items, let form):
      guard !address.isKobo || form.form.root.field(at: "formhub.uuid") != nil else {
        refusedForms.insert(form.formID)
        return note(Omission.notKobos(form.formID), on: id)
      }
      var isBlocked = false
      for item in items where !refusedForms.contains(form.formID) {
        if item.isKnown, item.files.isEmpty, item.absent.isEmpty {
          result.repeats += 1
        } else if isBlocked {
          note(Omission.editOfUnsent, on: id, item)
        } else if try !forward(item, of: id, on: form.formID) {
          isBlocked = true
        }
      }
    }
  }

  /// Returns whether the server has its XML now, so that an edit can follow.
  private func forward(_ item: Forwarding.Item, of id: ReportID, on form: String) throws -> Bool {
    guard !address.isKobo || item.name.deprecatedID == nil else {
      note(Omission.editAtKobo, on: id, item)
      return false
    }
    if !item.absent.isEmpty { note(Omission.waiting(for: item.absent), on: id, item) }
    guard !item.lacksXML else { return false }
    guard !item.isKnown || !item.files.isEmpty else { return true }
    do {
      let room = try server.postBytes()
      // Reaching the server can take long, and a person may have made the report void meanwhile.
      guard try forwarding.counts(id) else {
        if !result.void.contains(id) { result.void.append(id) }
        return true
      }
      try send(item, inPostsOf: room)
      result.sent += 1
      return true
    } catch let refusal as ODKServer.Refusal {
      if refusal.isOfForm { refusedForms.insert(form) }
      let error =
        refusal.isOfForm
        ? refusal.error.located(in: tr("No report on the form \(form) was sent")) : refusal.error
      note(error, on: id, item, status: refusal.status)
    } catch let error as SatchelError
      where [.photoUnreadable, .inputInvalid, .schemaUnsupported].contains(error.code)
    {
      note(error, on: id, item)
    }
    return item.isKnown
  }

  private func note(
    _ error: SatchelError, on id: ReportID, _ item: Forwarding.Item? = nil, status: Int? = nil
  ) {
    result.problems.append(
      .init(reportID: id, instanceID: item?.name.instanceID, status: status, error: error))
  }

  /// Each POST is remembered by itself, so that a large submission goes on from where it stopped.
  private func send(_ item: Forwarding.Item, inPostsOf bytes: Int) throws {
    let xml = try forwarding.xml(of: item)
    let posts = Self.split(item.files, room: bytes - xml.size)
    for (index, files) in posts.enumerated() {
      try server.post(
        xml, with: files.map { ($0.name, $0.mediaType, try forwarding.open($0)) },
        isLast: index == posts.count - 1)
      try forwarding.note(files, of: item, takenBy: address.hash)
    }
  }

  /// One file is never split, however large.
  private static func split(_ files: [Photo], room: Int) -> [[Photo]] {
    let headerBytes = 2000
    var posts: [[Photo]] = [[]]
    var used = headerBytes
    for file in files {
      let count = posts[posts.count - 1].count
      if count == ODKServer.mostFilesInPost || (count > 0 && used + headerBytes + file.size > room)
      {
        posts.append([])
        used = headerBytes
      }
      posts[posts.count - 1].append(file)
      used += headerBytes + file.size
    }
    return posts
  }

}

/// Why something is not on the server.
private enum Omission {
  static var undecided: SatchelError {
    error(
      tr("A version of it waits for a decision, and was not sent."),
      tr("Decide on it, and forward again."))
  }

  static var voidSinceSent: SatchelError {
    error(
      tr("It has been made void since it was sent, and the server still has it."),
      tr("Reject or delete it there."))
  }

  static var editOfUnsent: SatchelError {
    error(
      tr("It edits a submission that was not sent."), tr("Settle that one first."))
  }

  static var editAtKobo: SatchelError {
    error(
      tr("It is an edit, and Kobo takes none from a data collector."),
      tr("Make the same change on the server."))
  }

  static func notKobos(_ form: String) -> SatchelError {
    error(
      tr(
        "No report on the form \(form) was sent. Kobo takes submissions only on the XForm that it has made itself."
      ),
      tr(
        "Deploy the form at Kobo, download its XML there, and add that here. Reports on that form can be forwarded."
      )
    )
  }

  static func waiting(for files: [Photo]) -> SatchelError {
    let names = files.map(\.name).joined(separator: ", ").abridged(to: 300)
    return error(
      tr("These of its files have not reached the depot: \(names)."),
      tr("Forward again once a stick has brought them."))
  }

  private static func error(_ message: String, _ hint: String) -> SatchelError {
    SatchelError(.notForwarded, message, hint: hint)
  }
}
