import SatchelCore
import SatchelCrypto
import SatchelFormat

/// What a package is, as its first page and its statement say it.
struct PackageFacts {
  let depotName: String
  let key: PublicKey
  let checkpoint: Checkpoint
  let made: Timestamp
  let hasWholeLedger: Bool
  let stampCount: Int
  /// Only a verifier knows it, and only if it was given an authority's certificate.
  var existedBy: Timestamp?

  func rows(reportCount: Int) -> HTML {
    """
    \(row("Depot", depotName))\(row("Holds", reportCount.counted("report")))\(row("Made", "\(made.readable), by the depot's clock"))\
    <tr><th>The depot's fingerprint</th><td><code>\(key.fingerprint)</code></td></tr>
    <tr><th>The depot's ledger</th><td>\(checkpoint.length.counted("entry", plural: "entries")), with the root <code>\(checkpoint.root)</code></td></tr>

    """
  }
}

/// The content of `index.html`. It counts the reports as they pass.
struct SummaryPage {
  private(set) var reportCount = 0
  private var byForm: [String: Int] = [:]
  private var byAccount: [String: Int] = [:]
  private var byState: [String: Int] = [:]
  private var changed = 0
  private var withProposals = 0
  private var withDepotsSignature = 0
  private var withFilesMissing = 0

  mutating func count(_ page: ReportPage) {
    let history = page.report.items.map(\.history)
    reportCount += 1
    byForm[page.formTitle, default: 0] += 1
    byAccount[page.report.account, default: 0] += 1
    byState[page.state, default: 0] += 1
    if history.contains(where: { $0.revision == 2 }) { changed += 1 }
    if history.contains(where: { $0.status != .accepted }) { withProposals += 1 }
    if history.contains(where: \.isSignedByDepot) || !page.report.uploads.isEmpty {
      withDepotsSignature += 1
    }
    if !page.absent.isEmpty { withFilesMissing += 1 }
  }

  func html(_ facts: PackageFacts, contents: HTML) -> HTML {
    let ledger =
      facts.hasWholeLedger
      ? "Included, so it shows that nothing on these reports is left out"
      : "Not included, so a report's last entries could be left out unseen"
    let stamps =
      facts.stampCount == 0
      ? "None" : "\(facts.stampCount.grouped), not checked against an authority"
    let remarks = [
      ("Changed after the first revision", changed),
      ("With a proposal that was not applied", withProposals),
      ("With something that the depot signed", withDepotsSignature),
      ("With a file missing", withFilesMissing),
    ]
    return """
      <table>\(facts.rows(reportCount: reportCount))\(row("The whole ledger", ledger))\
      \(row("Time-stamps", facts.existedBy.map { "A trusted authority says that all of it existed by \($0.readable)" } ?? stamps))</table>
      <p>\(EvidenceClaim.proves) \(EvidenceClaim.signedByDepot)</p>
      <p>\(EvidenceClaim.doesNotProve)</p>
      <p>Get the fingerprint from the depot itself, and check the package with Satchel or by <a href="\(BagName.recipe)">verify.txt</a>.
      To print and sign: <a href="\(Sheets.keysName)">who held each key</a>, and <a href="\(Sheets.statementName)">the custodian's statement</a>.</p>
      <h2>Summary</h2>
      <table>\(row("Forms", Self.list(byForm)))\(row("Accounts", Self.list(byAccount)))\(row("Review", Self.list(byState)))\
      \(remarks.map { row($0, $1.counted("report")) })</table>
      <h2>Contents</h2>
      \(contents)
      """
  }

  private static func list(_ counts: [String: Int]) -> String {
    counts.sorted { $0.key < $1.key }.map { "\($0): \($1.grouped)" }.joined(separator: "\n")
  }
}
