import SatchelPlatform

/// Whose word for a server's certificate is taken. A file is in PEM form.
package enum Authorities: Sendable {
  case system
  case only(file: String)
  /// In place of the system's file, as OpenSSL reads `$SSL_CERT_FILE`.
  case systemFolder(andFile: String)

  /// By the variables that the `curl` program reads.
  package static var ofThisProcess: Authorities {
    Variables.text("CURL_CA_BUNDLE").map { .only(file: $0) }
      ?? Variables.text("SSL_CERT_FILE").map { .systemFolder(andFile: $0) } ?? .system
  }
}
