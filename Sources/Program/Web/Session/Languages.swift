import SatchelApp
import SatchelCore
import SatchelPlatform
import SatchelProcess

/// The languages of the screens, and which of them a browser gets.
struct Languages: Sendable {
  /// Cookies ignore ports, so the choice outlasts this run.
  private static let cookie = "satchel-language"

  let all: [Language]

  /// A catalogue that cannot be read is left out, so that it keeps nobody from their reports.
  init(_ files: any FileSystem, log: (Warning) -> Void) {
    let paths = ((try? files.list(Installation.languages)) ?? []).filter {
      $0.fileExtension == "po"
    }
    all =
      [.english]
      + paths.sorted().compactMap { path in
        do {
          return try Language(code: String(path.name.dropLast(3)), po: files.read(path).text)
        } catch {
          log(Warning(SatchelError(error).located(in: "\(path)")))
          return nil
        }
      }
  }

  /// The one that was chosen, or else the first that the browser asks for.
  func language(for request: Request) -> Language {
    let accepted = (request.headers["accept-language"] ?? "").split(separator: ",").map {
      $0.trimmed.prefix(while: \.isLetter).lowercased()
    }
    let wanted = request.cookies(named: Self.cookie) + accepted
    return wanted.lazy.compactMap(language(withCode:)).first ?? .english
  }

  /// Nil for the form's own. English counts only if it was chosen, since it is also what a browser
  /// gets that asks for none of the others.
  func formLanguage(for request: Request) -> String? {
    let language = language(for: request)
    return language !== Language.english
      || request.cookies(named: Self.cookie).contains(language.code) ? language.code : nil
  }

  func choose(_ request: Request) -> Response {
    let code = language(withCode: request["code"] ?? "")?.code ?? Language.english.code
    var response = Response(redirect: request.pageToReturnTo)
    response.headers["Set-Cookie"] =
      "\(Self.cookie)=\(code); Path=/; Max-Age=34560000; HttpOnly; SameSite=Strict"
    return response
  }

  private func language(withCode code: String) -> Language? { all.first { $0.code == code } }
}
