import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot

/// Lets a manager do for a while what only the person at the machine may (S2).
struct KeeperPage: ConsolePart {
  let screen: ConsoleScreen

  /// For a page that has more for those who have the code.
  var offer: HTML {
    let words = tr("Backups, keys and colleagues need the recovery code.")
    return "\(if: !screen.mayPost("backup"), #"<p><a href="keeper">\#(words)</a></p>"#)"
  }

  func ask() throws -> Response {
    try screen.show(
      tr("With the recovery code"),
      """
      <p>\(tr("The code lets this browser make backups, change keys and let colleagues in, for \(Visitor.keeperMinutes) minutes."))</p>
      <form method="post" action="keeper">\(Parts.input(tr("Recovery code"), name: "code", type: "password", isRequired: true))
      <button class="primary">\(tr("Go on"))</button></form>
      """)
  }

  func prove() throws -> Response {
    try depot.sheets.check(RecoveryCode(typed: request.require("code")))
    visitor.noteRecoveryCode(at: console.environment.now())
    return Response(redirect: "upkeep")
  }
}
