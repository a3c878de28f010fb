import Glibc
import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelStorage
import SatchelWeb

/// An environment variable, unless it is unset or empty.
func variable(_ name: String) -> String? {
  getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
}

extension Invocation {
  func storeFolder() throws -> Path {
    let side = command.words[0]
    if let named = self[.store] ?? variable("SATCHEL_\(side.uppercased())") { return Path(named) }
    guard let data = variable("XDG_DATA_HOME") ?? variable("HOME").map({ $0 + "/.local/share" })
    else {
      throw command.misuse("There is no home folder for the store, so --store DIR is needed.")
    }
    return Path(data) / "satchel" / side
  }

  func depot() throws -> DepotEngine {
    try DepotEngine(opening: storeFolder(), environment: environment).equipped(with: .all)
  }

  func device() throws -> DeviceEngine {
    try DeviceEngine(opening: storeFolder(), environment: environment) {
      try passphraseLock(isNew: false)
    }.equipped(with: .all)
  }

  /// Nil if no passphrase was given and nobody is there to ask.
  func passphraseLock(isNew: Bool, mayPrompt: Bool = true) throws -> PassphraseLock? {
    let saved = try self[.passphraseFile].map { name in
      try withFile(name) {
        String(try DecodedText($0, guessing: true).utf8.text.prefix { !$0.isNewline })
      }
    }
    if let passphrase = saved ?? variable("SATCHEL_PASSPHRASE") {
      return try PassphraseLock(passphrase)
    }
    guard canPrompt, mayPrompt else { return nil }
    let passphrase = try Terminal.ask(isNew ? "New passphrase: " : "Passphrase: ", isSecret: true)
    guard try !isNew || Terminal.ask("The same again: ", isSecret: true) == passphrase else {
      throw SatchelError.invalid(
        "The two passphrases differ. Nothing was changed.", hint: "Try again.")
    }
    return try PassphraseLock(passphrase)
  }

  /// The variables are those that the `curl` program reads.
  func depotAddress(_ url: String) throws -> DepotAddress {
    try DepotAddress(url, certificates: variable("CURL_CA_BUNDLE") ?? variable("SSL_CERT_FILE"))
  }

  /// Who acts at the depot.
  var clerk: String {
    self[.by] ?? variable("LOGNAME") ?? variable("USER") ?? getpwuid(getuid()).map {
      String(cString: $0.pointee.pw_name)
    } ?? "depot"
  }
}
