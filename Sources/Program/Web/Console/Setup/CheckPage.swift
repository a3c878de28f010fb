import SatchelApp
import SatchelCore
import SatchelDepot

/// Checking every record and photo of the depot.
struct CheckPage: ConsolePart {
  let screen: ConsoleScreen

  /// For the page Upkeep.
  func panel() throws -> HTML {
    """
    <section><h2>\(tr("Check the depot"))</h2><p>\(try lastCheck())</p>
    <div class="buttons">\(Parts.button(tr("Check it now"), posting: "check"))</div></section>
    """
  }

  func page() throws -> Response {
    try screen.show(
      tr("Check the depot"),
      """
      <p>\(tr("A check reads every report and photo again, and finds what the disk has damaged.")) \(tr("Do it once a month."))</p>
      <p data-fresh="check">\(try lastCheck())</p>
      <div class="buttons">\(Parts.button(tr("Check it now"), posting: "check", kind: "primary"))</div>\(console.job.panel(on: "check"))
      """)
  }

  func start() throws -> Response {
    try screen.startJob(shownAt: "check", caution: Job.noCaution) { depot in
      let result = try depot.checker.check()
      let advice = Parts.notice(
        tr("Keep your last backup safe."),
        tr(
          "Back up over it, which puts damaged photos back. For other faults, restore it."
        ),
        kind: "warn")
      return "\(Parts.findings(of: result))\(if: !result.faults.isEmpty, advice)"
    }
  }

  private func lastCheck() throws -> String {
    try depot.checker.lastClean().map { tr("It was last found whole at \($0.readable).") }
      ?? tr("No check has found it whole yet.")
  }
}
