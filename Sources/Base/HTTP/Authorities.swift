/// Whose word for a server's certificate is taken. A file is in PEM form.
package enum Authorities: Sendable {
  case system
  case only(file: String)
  /// In place of the system's file, as OpenSSL reads `$SSL_CERT_FILE`.
  case systemFolder(andFile: String)
}
