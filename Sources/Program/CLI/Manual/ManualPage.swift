import SatchelCore

/// satchel(1), from the declarations of the commands.
struct ManualPage {
  let commands: [Command]

  var roff: String {
    let opening = [
      #".TH SATCHEL 1 "" "Satchel \#(AppVersion.current)" "User Commands""#, ".nh", ".ad l",
      ".SH NAME", #"satchel \- carry field reports and photos from places with no signal"#,
      ".SH SYNOPSIS",
      #"\fBsatchel\fR [\fBdepot\fR|\fBdevice\fR|\fBarchive\fR] \fICOMMAND\fR [\fIOPTIONS\fR]"#,
      ".SH DESCRIPTION",
      "Inspectors fill in reports on a device, and export them to a stick as signed, encrypted bundles.",
      "A depot imports them, judges each change, and writes a receipt that travels back.",
      "A device lets go of nothing until a receipt says that the depot holds it.",
      #"\fBsatchel demo\fR runs the whole loop on made\-up samples."#, ".SH OPTIONS",
      "These are common to the commands. The first needs a store, and the second a device's.",
    ]
    let sections = commands.sections.flatMap { [".SH \($0.uppercased())"] + $1.flatMap(entry) }
    let closing =
      [".SH ENVIRONMENT"] + Self.variables.flatMap(item) + [
        ".SH EXIT STATUS", escaped(Help.exitStatuses), ".SH SEE ALSO",
        #"The guides in \fIshare/doc/satchel\fR, under the prefix that Satchel is installed in."#,
      ]
    return
      (opening + Option.common(under: ["device"]).flatMap { item($0.usage, $0.help) } + sections
      + closing).joined(separator: "\n")
  }

  private static let variables = [
    (
      "SATCHEL_DEPOT, SATCHEL_DEVICE, SATCHEL_ARCHIVE",
      "The stores. By default they are in $XDG_DATA_HOME/satchel, or ~/.local/share/satchel"
    ),
    ("SATCHEL_PASSPHRASE", "A locked store's passphrase"),
    ("PGPASSWORD, PGPASSFILE", "The password for an archive's database, as for psql"),
    (
      "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY",
      "The keys for an archive's photos, unless ~/.aws/credentials has them"
    ),
    ("NO_COLOR", "Print no bold text"),
    ("https_proxy, http_proxy, no_proxy", "The proxies for a sync over a network"),
    ("CURL_CA_BUNDLE, SSL_CERT_FILE", "The certificates to trust there, in place of the system's"),
  ]

  private func entry(for command: Command) -> [String] {
    let options = command.ownOptions.flatMap {
      item($0.usage, $0.help + ($0.isRequired ? " (required)" : ""))
    }
    return item(
      (["satchel"] + command.words + command.arguments).joined(separator: " "), command.summary)
      + (options.isEmpty ? [] : [".RS"] + options + [".RE"])
  }

  private func item(_ term: String, _ text: String) -> [String] {
    [".TP", #"\fB\#(escaped(term))\fR"#, escaped(text) + "."]
  }

  private func escaped(_ text: String) -> String {
    let escapes: [Character: String] = [
      "\\": #"\e"#, "-": #"\-"#, "…": "...", "`": #"\(ga"#, "'": #"\(aq"#, "~": #"\(ti"#,
    ]
    return text.map { escapes[$0] ?? String($0) }.joined()
  }
}
