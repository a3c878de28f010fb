import SatchelCore
import SatchelEvidence
import SatchelPlatform

/// What `verify` prints.
struct VerificationReport {
  let result: Verification
  let package: Path
  /// Whether an authority's certificate was given.
  let needsStamp: Bool
  let view: Path?

  var outcome: Outcome {
    guard result.status != .failed else {
      return Outcome(result.json.adding(error.json), status: 1, draw: drawFailure)
    }
    let isAllShown = result.status == .verified && (result.existedBy != nil || !needsStamp)
    return Outcome(
      result.json.adding(.sparse(["view": view])), status: isAllShown ? 0 : 3, draw: draw)
  }

  private var error: SatchelError {
    let hint =
      if !result.arePackagesWhole {
        "Do not rely on it. Ask its depot for another copy."
      } else if result.restore != nil {
        "Keep both packages, since the older one has records that this one lacks. Check the fingerprint too."
      } else {
        "Do not rely on it. Check the fingerprint, and which package is the older."
      }
    return SatchelError(
      .evidenceInvalid, "\(package) does not verify.", hint: hint, faults: result.faults)
  }

  private func drawLitter(_ screen: Screen) {
    guard !result.desktopFiles.isEmpty else { return }
    screen.line(
      "Ignored litter from a Mac or Windows: \(result.desktopFiles.joined(separator: ", ").abridged(to: 400))."
    )
  }

  private func drawFailure(_ screen: Screen) {
    drawLitter(screen)
    if let restore = result.restore { screen.line(restore.sentence) }
    for fault in result.faults { screen.line("fault: \(fault)") }
    screen.line("FAILED: \(error.message) \(error.hint)")
  }

  private func draw(_ screen: Screen) {
    drawLitter(screen)
    let missing =
      result.missingPhotoCount == 0
      ? "" : ", and \(result.missingPhotoCount.grouped) more marked as missing"
    let contents =
      "\(result.reportCount.counted("report")), \(result.operations.counted("operation")) and \(result.photos.counted("photo"))\(missing)"
    let signer = result.depotKey?.fingerprint ?? ""
    if result.status == .verified {
      screen.line("VERIFIED: \(contents), from \"\(result.depotName ?? "")\" (\(signer)).")
      screen.summary(EvidenceClaim.proves)
    } else if result.status == .incomplete {
      screen.line("INCOMPLETE: \(contents), from \"\(result.depotName ?? "")\" (\(signer)).")
      screen.line(
        "All that is here is as that depot signed it. Ask it for a package with every photo.")
    } else {
      screen.line("INTACT, BUT NOT VERIFIED: \(contents), signed by \(signer).")
      screen.line(
        "Anyone can make such a package. Get the fingerprint from the depot itself, and give it with --depot."
      )
    }
    if result.signedByDepot > 0 {
      screen.line(
        "The depot itself signed \(result.signedByDepot.counted("record")), for which there is only its word. The reports' pages mark them."
      )
    }
    drawHistory(screen)
    drawTime(screen)
    screen.summary(EvidenceClaim.doesNotProve)
    if let view { screen.line("Open \(view / "index.html") to read what was checked.") }
  }

  private func drawHistory(_ screen: Screen) {
    if result.hasWholeLedger {
      screen.line("The whole ledger shows that nothing on these reports is left out.")
    }
    if let older = result.grewFrom {
      screen.line(
        "The ledger has only grown, from \(older.length.grouped) entries to \(result.checkpoint?.length.grouped ?? "")."
      )
    }
    if let restore = result.restore { screen.line(restore.sentence) }
    if result.grewFrom != nil || result.restore != nil {
      screen.line(
        "Of the reports that both hold, this package has every record that the older one has.")
    }
    if result.filesLostSince > 0 {
      screen.line(
        "It marks as missing \(result.filesLostSince.counted("file")) that the older one holds, so keep that too."
      )
    }
  }

  private func drawTime(_ screen: Screen) {
    if let time = result.existedBy {
      screen.line("TIME-STAMPED: all of it existed by \(time.readable).")
    } else if needsStamp {
      for doubt in result.stampDoubts { screen.line("\(doubt)") }
      screen.line(
        "NOT TIME-STAMPED: no time-stamp from that authority covers all of it. Check the certificate, or ask the depot for a stamped package."
      )
    } else if result.stampCount > 0 {
      screen.line(
        "It has \(result.stampCount.counted("time-stamp")). To check that, give the authority's certificate with --tsa."
      )
    }
  }
}
