import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelEvidence
import SatchelPlatform
import SatchelProcess
import SatchelStamps

/// Making evidence packages and time-stamps, and verifying them with no store.
enum EvidenceCommands {
  static let all = [evidence, stamp, verify]

  private static let everything = Option("--all", "Every report that fits the filters")
  private static let out = Option("--out PATH", "A new folder, .zip or .tar").required
  private static let fingerprint = Option(
    "--depot FINGERPRINT", "The fingerprint that the depot gave you")
  private static let against = Option(
    "--against OLDER_PACKAGE",
    "Also show that the history has only grown since then, and that nothing is left out")
  private static let wholeLedger = Option(
    "--whole-ledger", "Show that nothing is left out, by a list that tells of all other reports too"
  )
  private static let authority = Option(
    "--tsa CERTIFICATE", "Say by when the reports existed, by a time-stamp authority that you trust"
  )
  private static let view = Option(
    "--view DIR", "Draw the package's pages from the verified records, in a new folder")
  private static let request = Option(
    "--request FILE", "Write a request, to be carried to an authority")
  private static let reply = Option("--reply FILE", "Take in the authority's reply to a request")

  private static let evidence = Command(
    "depot evidence [REPORT…]", "Write a package that a stranger can verify",
    options: [everything, out, wholeLedger] + FilterOptions.all
  ) { call in
    guard
      call.arguments.isEmpty
        ? ([everything] + FilterOptions.all).contains(where: call.has)
        : !call.has(everything)
    else {
      throw call.command.misuse("Name the reports, or give --all.")
    }
    let depot = try call.depot()
    let filter = try call.reportFilter(at: depot)
    let ids = call.arguments.isEmpty ? nil : try call.arguments.map(depot.reports.id)
    let result = try depot.evidence.write(
      of: ids, filter: filter, to: Path(argument: call.require(out)),
      withWholeLedger: call.has(wholeLedger))
    let json = result.json.adding(.record(["fingerprint": depot.signingKey.fingerprint]))
    return Outcome(json, warnings: result.warnings, status: result.missingPhotoCount > 0 ? 3 : 0) {
      screen in
      let missing =
        result.missingPhotoCount == 0
        ? "" : " It marks \(result.missingPhotoCount.counted("photo")) as missing."
      screen.summary("Wrote \(result.path) with \(result.reports.counted("report")).\(missing)")
      screen.summary(
        "Hand the depot's fingerprint over by another way: `satchel depot keys --sheet`.")
    }
  }

  private static let stamp = Command(
    "depot stamp [URL]", "Have an outside authority time-stamp the ledger (RFC 3161)",
    options: [request, reply]
  ) { call in
    guard call.arguments.count + [request, reply].count(where: call.has) == 1 else {
      throw call.command.misuse("Give exactly one of: URL, \(request.usage), \(reply.usage).")
    }
    let book = try call.depot().stampBook
    if let path = call.path(request) { return try writeRequest(to: path, book, call.environment) }
    let kept: StampBook.Kept
    if let name = call[reply] {
      kept = try call.withFile(name, book.keep(reply:))
    } else {
      let server = try StampServer(call.arguments[0], authorities: .ofThisProcess)
      kept = try server.stamp(book, call.environment)
    }
    return Outcome(
      .record(["time": kept.time, "length": kept.length, "added": kept.isNew]),
      summary:
        "The authority says that the ledger's first \(kept.length.counted("entry", plural: "entries")) existed by \(kept.time.readable). Packages carry this time-stamp from now on."
    )
  }

  private static func writeRequest(to path: Path, _ book: StampBook, _ environment: Environment)
    throws -> Outcome
  {
    let (bytes, length) = try book.request()
    let isOldRequest = (try? environment.files.read(path)).map(isStampRequest) ?? false
    try environment.writeWhole(bytes, to: path, replacing: isOldRequest)
    return Outcome(.record(["path": path, "length": length])) { screen in
      screen.summary(
        "Wrote \(path). It holds one hash, and tells nothing of any report. Where there is a network, run:"
      )
      screen.summary(
        "  curl -H 'Content-Type: application/timestamp-query' --data-binary @REQUEST -o REPLY URL")
      screen.summary("Bring the reply back to `satchel depot stamp --reply FILE`.")
    }
  }

  private static let verify = Command(
    "verify PACKAGE", "Check an evidence package", options: [fingerprint, against, authority, view]
  ) { call in
    let trusted = try call[authority].map {
      try call.withFile($0, StampAuthority.init(certificates:))
    }
    let result = try Verification(
      of: call.paths[0], depotFingerprint: call[fingerprint], against: call.path(against),
      checkingStampsBy: trusted?.time, viewAt: call.path(view), environment: call.environment)
    return VerificationReport(
      result: result, package: call.paths[0], needsStamp: trusted != nil, view: call.path(view)
    ).outcome
  }

  static func sheet(for depot: DepotEngine) -> [String] {
    """
    SATCHEL DEPOT KEY

    Depot:        \(depot.name)
    ID:           \(depot.id)
    Fingerprint:  \(depot.signingKey.fingerprint)
    Public key:   \(depot.signingKey)

    Keep this sheet apart from any evidence package. To check that a package is from this depot:

        satchel verify PACKAGE --depot \(depot.signingKey.fingerprint)

    or follow verify.txt in the package, which needs only stock tools.


    Handed over by: ______________________   Date: ______________   Signature: ______________________
    """.split(separator: "\n", omittingEmptySubsequences: false).map(String.init)
  }
}
