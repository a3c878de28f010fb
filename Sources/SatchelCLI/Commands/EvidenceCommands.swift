import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelEvidence
import SatchelPlatform

/// Making evidence packages, and verifying them with no store.
enum EvidenceCommands {
  static let all = [evidence, verify]

  private static let everything = Option("--all", "Every report that fits the filters")
  private static let out = Option("--out PATH", "A new folder, .zip or .tar").required
  private static let fingerprint = Option(
    "--depot FINGERPRINT", "The fingerprint that the depot gave you")
  private static let against = Option(
    "--against OLDER_PACKAGE", "Also show that the depot's history has only grown since then")

  private static let evidence = Command(
    "depot evidence [REPORT…]", "Write a package that a stranger can verify",
    options: [everything, out] + FilterOptions.all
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
      of: ids, filter: filter, to: Path(argument: call.require(out)))
    let json = result.json.adding(.record(["fingerprint": depot.signingKey.fingerprint]))
    return Outcome(json, warnings: result.warnings) { screen in
      let missing =
        result.missingPhotoCount == 0
        ? "" : " It marks \(result.missingPhotoCount.counted("photo")) as missing."
      screen.summary("Wrote \(result.path) with \(result.reports.counted("report")).\(missing)")
      screen.summary(
        "Hand the depot's fingerprint over by another way: `satchel depot keys --sheet`.")
    }
  }

  private static let verify = Command(
    "verify PACKAGE", "Check an evidence package", options: [fingerprint, against]
  ) { call in
    let result = try Verification(
      of: call.paths[0], depotFingerprint: call[fingerprint], against: call.path(against),
      environment: call.environment)
    let error = SatchelError(
      .evidenceInvalid, "\(call.paths[0]) does not verify.",
      hint: result.arePackagesWhole
        ? "Do not rely on it. Check the fingerprint, and which package is the older."
        : "Do not rely on it. Ask its depot for another copy.", faults: result.faults)
    let json = result.json.adding(result.status == .failed ? error.json : .emptyObject)
    return Outcome(json, status: [.verified: 0, .intact: 3][result.status] ?? 1) { screen in
      if !result.litter.isEmpty {
        screen.line(
          "Ignored litter from a Mac or Windows: \(result.litter.joined(separator: ", ").abridged(to: 400))."
        )
      }
      guard result.status != .failed else {
        for fault in result.faults { screen.line("fault: \(fault)") }
        return screen.line("FAILED: \(error.message) \(error.hint)")
      }
      let missing =
        result.missingPhotoCount == 0
        ? "" : ", and \(result.missingPhotoCount.grouped) more marked as missing"
      let contents =
        "\(result.reportCount.counted("report")), \(result.operations.counted("operation")) and \(result.photos.counted("photo"))\(missing)"
      let signer = result.depotKey?.fingerprint ?? ""
      if result.status == .verified {
        screen.line("VERIFIED: \(contents), from \"\(result.depotName ?? "")\" (\(signer)).")
        screen.summary(EvidenceClaim.proves)
      } else {
        screen.line("INTACT, BUT NOT VERIFIED: \(contents), signed by \(signer).")
        screen.line(
          "Anyone can make such a package. Get the fingerprint from the depot itself, and give it with --depot."
        )
      }
      if result.signedByDepot > 0 {
        screen.line(
          "The depot itself signed \(result.signedByDepot.counted("record")), for which there is only its word. See the marks in index.html."
        )
      }
      if let older = result.grewFrom {
        screen.line(
          "The ledger has only grown, from \(older.length.grouped) entries to \(result.checkpoint?.length.grouped ?? "")."
        )
      }
      screen.summary(EvidenceClaim.doesNotProve)
    }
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

    or follow verify.txt in the package, which needs only sha256sum and ssh-keygen.


    Handed over by: ______________________   Date: ______________   Signature: ______________________
    """.split(separator: "\n", omittingEmptySubsequences: false).map(String.init)
  }
}
