import SatchelApp
import SatchelCore
import SatchelEvidence
import SatchelPlatform
import SatchelStamps
import SatchelStorage

/// Checks an evidence package. It never looks at a store, so an auditor needs none.
struct AuditScreen {
  let console: Console
  let request: Request

  private var files: any FileSystem { console.environment.files }

  private var packagesOnSticks: [Path] {
    console.sticks.contents().filter {
      ["zip", "tar"].contains($0.fileExtension) || files.exists($0 / "bagit.txt")
    }
  }

  func page() -> Response {
    let fields: HTML = """
      \(Parts.input(tr("The depot's fingerprint"), name: "fingerprint", value: request["fingerprint"]))
      <details><summary>\(tr("Time-stamps"))</summary><label class="field wide">\(tr("The certificate of an authority that you trust, as PEM text"))\
      <textarea name="certificate" rows="3" dir="ltr"></textarea></label></details>
      """
    let offers = (console.allows("POST", "verify", to: request) ? packagesOnSticks : []).map {
      #"<button name="package" value="\#($0)">\#(tr("Check \($0.name)"))</button>"# as HTML
    }
    let onStick: HTML = """
      <form method="post" action="verify">\(Parts.noDefaultButton)\(fields)<div class="buttons">\(offers)</div></form>
      """
    let body: HTML = """
      <p>\(tr("Get the fingerprint from the depot itself, on its sheet, and never from the package."))</p>
      <div class="panels"><section><h2>\(tr("On this computer"))</h2>
      \(Uploader.form(tr("Choose a package"), posting: "verify-upload", first: fields))</section>
      <section><h2>\(tr("On a stick"))</h2>
      \(offers.isEmpty ? "<p>\(tr("A folder, or a package of over \(Limit.inputBytes.maximum.asByteSize), is checked from a stick. None is plugged in with one."))</p>" : onStick)
      \(if: request["checking"] != nil, console.job.panel(on: "verify"))</section></div>
      """
    return Response(
      console.frame.page(
        tr("Check a package"), side: "depot", menu: [("./", tr("Overview"))], body: body,
        for: request))
  }

  func startChecking() throws -> Response {
    let package = try request.offered("package", among: packagesOnSticks)
    let fingerprint = request.filled("fingerprint")
    let certificate = request.filled("certificate")
    try console.job.startOrRefuse(console.environment, Job.Subject(page: "verify")) {
      try Self.check(
        package, named: package.name, fingerprint: fingerprint, certificate: certificate, $0)
    }
    return Response(redirect: link("verify", ["checking": 1, "fingerprint": fingerprint]))
  }

  func checkUpload() throws -> Response {
    let name = try request.require("name")
    let environment = console.environment
    let folder = environment.scratchPath(in: Variables.path("TMPDIR") ?? Path("/tmp"))
    try files.makeFolders(folder, isPrivate: true)
    defer { try? files.removeTree(folder) }
    let package = folder / "\(SafeNames.stem(from: name)).package"
    try files.write(package) { try request.body.stream(to: $0) }
    return Uploader.result(
      try Self.check(
        package, named: name, fingerprint: request.filled("fingerprint"),
        certificate: request.filled("certificate"), environment))
  }

  private static func check(
    _ package: Path, named name: String, fingerprint: String?, certificate: String?,
    _ environment: Environment
  ) throws -> HTML {
    let authority = try certificate.map { try StampAuthority(certificates: Bytes($0)) }
    let result = try Verification(
      of: package, depotFingerprint: fingerprint, checkingStampsBy: authority?.time,
      environment: environment)
    let unstamped = Parts.notice(
      tr("No time-stamp from that authority covers all of it."), kind: "warn")
    return
      "\(if: authority != nil && result.existedBy == nil && result.status != .failed, unstamped)\(describe(result, named: name))"
  }

  private static func describe(_ result: Verification, named name: String) -> HTML {
    guard result.status != .failed else {
      return Parts.failure(
        SatchelError(
          .evidenceInvalid, tr("\(name) does not verify."),
          hint: tr("Do not rely on it. Check the fingerprint, or ask its depot for another copy."),
          faults: result.faults))
    }
    let verdict =
      switch result.status {
      case .verified: Parts.notice(tr("✓ \(name) is verified."), EvidenceClaim.proves, kind: "good")
      case .incomplete:
        Parts.notice(
          tr("\(name) lacks photos."),
          tr("All that is here is as that depot signed it. Ask it for a package with every photo."),
          kind: "warn")
      case .intact, .failed:
        Parts.notice(
          tr("\(name) is whole, but NOT verified."),
          tr("Anyone can make such a package. Give the depot's fingerprint, and check it again."),
          kind: "warn")
      }
    let facts = [
      (tr("Depot"), result.status == .intact ? "" : result.depotName ?? ""),
      (tr("Reports"), result.reportCount.grouped), (tr("Photos"), result.photos.grouped),
      (tr("Photos marked as missing"), result.missingPhotoCount.grouped),
      (tr("Existed by"), result.existedBy?.readable ?? ""),
      (
        tr("The whole ledger"),
        result.hasWholeLedger ? tr("It shows that nothing is left out.") : ""
      ),
    ].filter { !$1.isEmpty }.map { "<dt>\($0)</dt><dd><bdi>\($1)</bdi></dd>" as HTML }
    return """
      \(verdict)<dl>\(facts)</dl>\(if: result.signedByDepot > 0, "<p>\(EvidenceClaim.signedByDepot)</p>")<p>\(EvidenceClaim.doesNotProve)</p>
      """
  }
}
