import SatchelApp
import SatchelCore
import SatchelFormat
import SatchelPlatform

/// The invites on the sticks that are plugged in, and the code that opens one.
struct InviteChooser {
  private let found: [Path]
  private let request: Request

  init(_ sticks: Sticks, _ request: Request) {
    found = sticks.contents().filter { $0.fileExtension == FileKind.invite.fileExtension }
    self.request = request
  }

  /// Nil if there is an invite to choose.
  func absence(lookingAgainAt page: String) -> HTML? {
    guard found.isEmpty else { return nil }
    let advice = Parts.notice(
      tr("Plug in the stick with your invite."),
      tr(
        "The depot writes the invite, and tells you its code. Open the stick if your computer asks."
      ))
    return #"\#(advice)<a class="button" href="\#(page)">\#(tr("Look again"))</a>"#
  }

  var fields: HTML {
    let choices = found.map { path -> HTML in
      let isChosen = found.count == 1 || path.description == request["invite"]
      return
        #"<label class="choice"><input type="radio" name="invite" value="\#(path)" required \#(if: isChosen, "checked")> <bdi>\#(path.name)</bdi></label>"#
    }
    return """
      <fieldset><legend>\(tr("Your invite"))</legend>\(choices)</fieldset>
      \(Parts.input(tr("Its code, which the depot has told you"), name: "code", value: request["code"], isRequired: true))
      """
  }

  func chosen() throws -> (invite: Path, code: InviteCode) {
    try (request.offered("invite", among: found), InviteCode(typed: request.require("code")))
  }
}
