import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform

package struct ForwardResult: Sendable {
  package struct Problem: Sendable {
    package let reportID: ReportID
    /// Nil for a correction, which has no XML.
    package var instanceID: String?
    /// The server's, if it refused.
    package var status: Int?
    package let error: SatchelError
  }

  package var sent = 0
  /// How many the server had from an earlier run, with all their files.
  package var repeats = 0
  package var problems: [Problem] = []
}

/// Sends accepted submissions on to an ODK server, with their original bytes and in order (P6).
package final class Forwarder {
  private let forwarding: Forwarding
  private let address: ODKAddress
  private let server: ODKServer
  private let environment: Environment
  private var result = ForwardResult()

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
    let reports = try forwarding.reports(on: form)
    for (index, id) in reports.enumerated() {
      try environment.report(
        ProgressEvent("Forwarding", done: index, of: reports.count, countsBytes: false))
      do { try forward(id) } catch let error as SatchelError
        where result.sent > 0 && error.code != .cancelled
      {
        let left = (reports.count - index).counted("report")
        result.problems.append(
          .init(reportID: id, error: error.located(in: "It stopped with \(left) to go")))
        break
      }
    }
    return result
  }

  private func forward(_ id: ReportID) throws {
    let report = try forwarding.report(id, for: address.hash)
    var isBlocked = false
    for item in report.items {
      func note(_ error: SatchelError, status: Int? = nil) {
        result.problems.append(
          .init(reportID: id, instanceID: item.instanceID, status: status, error: error))
      }
      if item.isKnown, item.files.isEmpty, item.absent.isEmpty {
        result.repeats += 1
        continue
      }
      guard !isBlocked else {
        note(
          SatchelError(
            .notForwarded, "It edits a submission that was not sent.",
            hint: "Settle that one first."))
        continue
      }
      if !item.absent.isEmpty { note(Self.waiting(for: item.absent)) }
      isBlocked = item.absent.contains(item.xml)
      guard !isBlocked, !item.isKnown || !item.files.isEmpty else { continue }
      do {
        try send(item)
        result.sent += 1
      } catch let refusal as ODKServer.Refusal {
        note(refusal.error, status: refusal.status)
        isBlocked = !item.isKnown
      } catch let error as SatchelError where error.code == .photoUnreadable {
        note(error)
        isBlocked = !item.isKnown
      }
    }
    if let revision = report.correction {
      result.problems.append(.init(reportID: id, error: Self.uncarried(revision)))
    }
  }

  /// Each POST is remembered by itself, so that a large submission goes on from where it stopped.
  private func send(_ item: Forwarding.Item) throws {
    let xml = try forwarding.open(item.xml)
    let posts = Self.split(item.files, room: try server.postBytes() - xml.size)
    for (index, files) in posts.enumerated() {
      try server.post(
        xml, with: files.map { ($0.name, $0.mediaType, try forwarding.open($0)) },
        isLast: index == posts.count - 1)
      try forwarding.note([item.xml] + files, of: item, takenBy: address.hash)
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

  private static func waiting(for files: [Photo]) -> SatchelError {
    let names = files.map(\.name).joined(separator: ", ").abridged(to: 300)
    return SatchelError(
      .notForwarded, "These of its files have not reached the depot: \(names).",
      hint: "Forward again once a stick has brought them.")
  }

  private static func uncarried(_ revision: Int) -> SatchelError {
    SatchelError(
      .notForwarded,
      "Revision \(revision) is a correction that was made in Satchel, so there is no XML of it to send.",
      hint: "Make the same correction on the server.")
  }
}
