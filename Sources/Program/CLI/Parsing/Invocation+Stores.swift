import SatchelApp
import SatchelArchive
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelHTTP
import SatchelPlatform
import SatchelProcess
import SatchelSync

extension Invocation {
  func storeFolder() throws -> Path {
    let side = command.words[0]
    if let named = path(.store) ?? Variables.path("SATCHEL_\(side.uppercased())") {
      return named
    }
    let home = Variables.path("HOME")
    guard
      let data = Variables.path("XDG_DATA_HOME") ?? home.map({ $0 / ".local/share" })
    else {
      throw command.misuse("There is no home folder for the store, so --store DIR is needed.")
    }
    return data / "satchel" / side
  }

  func depot() throws -> DepotEngine {
    try DepotEngine(opening: storeFolder(), environment: environment).equipped(with: .all)
  }

  func archive() throws -> ArchiveEngine {
    try ArchiveEngine(opening: storeFolder(), authorities: .ofThisProcess, environment: environment)
      .equipped(with: .all)
  }

  func device() throws -> DeviceEngine {
    try DeviceEngine(opening: storeFolder(), environment: environment) {
      try passphraseLock(isNew: false)
    }.equipped(with: .all)
  }

  func passphraseLock(isNew: Bool, mayPrompt: Bool = true) throws -> PassphraseLock? {
    try passphrase(isNew: isNew, mayPrompt: mayPrompt).map { try PassphraseLock($0) }
  }

  /// Nil if none was given and nobody is there to ask.
  func passphrase(
    isNew: Bool, mayPrompt: Bool = true, from file: Option = .passphraseFile,
    or variable: String = "SATCHEL_PASSPHRASE"
  ) throws -> String? {
    let saved = try self[file].map { name in
      try withFile(name) { try Self.passphrase(in: $0, isNew: isNew) }
    }
    if let passphrase = saved ?? Variables.text(variable) {
      return passphrase
    }
    guard canPrompt, mayPrompt else { return nil }
    let passphrase = try Terminal.ask(isNew ? "New passphrase: " : "Passphrase: ", isSecret: true)
    guard try !isNew || Terminal.ask("The same again: ", isSecret: true) == passphrase else {
      throw SatchelError.invalid(
        "The two passphrases differ. Nothing was changed.", hint: "Try again.")
    }
    return passphrase
  }

  /// The file's first line. Stores that were locked by a file with more in it must go on opening.
  private static func passphrase(in file: Bytes, isNew: Bool) throws -> String {
    let text = try (isNew ? file.secretText() : StoredText.read(file)).text
    let firstLine = text.prefix { !$0.isNewline }
    guard !isNew || text[firstLine.endIndex...].allSatisfy(\.isWhitespace) else {
      throw SatchelError.invalid(
        "Only its first line would be the passphrase, and that has \(firstLine.count.counted("character")). Nothing was changed.",
        hint:
          "Give a text file with one line. For a random key: `head -c 32 /dev/urandom | base64`."
      )
    }
    return String(firstLine)
  }

  func depotAddress(_ url: String) throws -> DepotAddress {
    try DepotAddress(url, authorities: .ofThisProcess)
  }

  /// Who acts at the depot.
  var clerk: String {
    self[.by] ?? Variables.text("LOGNAME") ?? Variables.text("USER") ?? ThisProcess
      .userName ?? "depot"
  }
}

extension Bytes {
  /// A saved file's text, when an error must not quote it.
  func secretText() throws -> Bytes {
    guard let text = try? savedText() else {
      throw SatchelError.invalid(
        "It is not UTF-8 text. Nothing was changed.", hint: "Save it again as UTF-8.")
    }
    return text
  }
}
