import SatchelCore
import SatchelCrypto
import SatchelFormat

/// What people sign on paper, since no key can say who held it.
struct Sheets {
  static let keysName = BagName.page("keys")
  static let statementName = BagName.page("statement")
  private static let mostNames = 30

  private struct Use {
    let key: PublicKey
    var account: String
    var names = Set<String>()
    var operations = 0
    var times: ClosedRange<Timestamp>
  }

  private var uses: [PartyID: Use] = [:]

  mutating func note(_ page: ReportPage) {
    for operation in page.report.items.map(\.history.operation) where !operation.isSignedByDepot {
      let author = operation.author
      guard let key = page.signers[author.deviceID] else { continue }
      let time = author.time
      var use = uses[author.deviceID] ?? Use(key: key, account: author.account, times: time...time)
      use.operations += 1
      use.times = min(time, use.times.lowerBound)...max(time, use.times.upperBound)
      // The first by the alphabet, so that the order of the reports does not matter.
      if use.names.insert(author.by).inserted, use.names.count > Self.mostNames,
        let last = use.names.max()
      {
        use.names.remove(last)
      }
      uses[author.deviceID] = use
    }
  }

  /// A sheet for each device.
  func keys(at depotName: String) -> HTML {
    let ordered = uses.sorted { ($0.value.account, $0.key) < ($1.value.account, $1.key) }
    let sheets = ordered.map { id, use -> HTML in
      """
      <section><h2>A device of <bdi>\(use.account)</bdi></h2>
      <table>\(row("Depot", depotName))\(row("Device", id.description))\
      <tr><th>Its fingerprint</th><td><code>\(use.key.fingerprint)</code></td></tr>
      \(row("It signed here", "\(use.operations.counted("operation")), from \(use.times.lowerBound.day) to \(use.times.upperBound.day) by its clock"))\
      \(row("In the name of", use.names.sorted().joined(separator: "\n")))</table>
      <p>The device shows its fingerprint on the field app's Sync page, and by <code>satchel device status</code>.</p>
      <p><strong>I have compared this fingerprint with the one that the device shows. The device was in my care between the dates below.</strong></p>
      \(Self.blanks("Name", "From", "Until", "Who else could use it", "Date and signature", "Witness"))</section>

      """
    }
    return sheets.isEmpty ? "<p>No device signed anything in this package.</p>" : "\(sheets)"
  }

  static func statement(_ facts: PackageFacts, reportCount: Int) -> HTML {
    """
    <table>\(facts.rows(reportCount: reportCount))</table>
    <p><strong>I keep the records of this depot, and I state that:</strong></p>
    <ol><li>The key with this fingerprint is the depot's, and has been in the care of the people named below.</li>
    <li>These records were made and kept in the ordinary course of our work.</li>
    <li>Satchel made this package from them, and it has not been changed since.</li>
    <li>It holds all that the depot has on each of its reports, except what is noted below.</li></ol>
    <p>Strike out whatever is not true.</p>
    \(blanks("Who could use the depot and its backups", "How these reports were chosen", "Losses, restores and erasures", "Name and position", "Place and date", "Signature", "Witness"))
    """
  }

  private static func blanks(_ labels: String...) -> [HTML] {
    labels.map { #"<p class="blank">\#($0)</p>"# }
  }
}
