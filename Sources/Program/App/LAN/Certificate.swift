internal import CCrypto
import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// A certificate with its key, for TLS.
package struct Certificate: Sendable {
  /// Both are PEM.
  let chain: Bytes
  let key: Bytes
  /// Its SHA-256, as browsers show it.
  package let fingerprint: String

  package init(chain: Bytes, key: Bytes) throws {
    // A key with a passphrase is refused, since nobody is there to give it.
    let certificate = Self.read(chain) { PEM_read_bio_X509($0, nil, { _, _, _, _ in 0 }, nil) }
    let secret = Self.read(key) { PEM_read_bio_PrivateKey($0, nil, { _, _, _, _ in 0 }, nil) }
    defer {
      X509_free(certificate)
      EVP_PKEY_free(secret)
      ERR_clear_error()
    }
    guard let certificate, let secret, X509_check_private_key(certificate, secret) == 1 else {
      throw SatchelError.invalid(
        tr("Those are not a certificate and its own key."),
        hint: tr("Give both as PEM, and the key with no passphrase."))
    }
    self.chain = chain
    self.key = key
    let encoded = Self.written { i2d_X509_bio($0, certificate) }
    fingerprint = Digest(of: encoded).bytes.map { Hex.encode([$0]).uppercased() }.joined(
      separator: ":")
  }

  /// The store's own, which is made on first use. It then stays, so that browsers ask only once.
  ///
  /// - Parameter hosts: What a new one is for.
  package init(ofStoreIn store: Path, for hosts: [String], _ environment: Environment) throws {
    let folder = LANFolder(inStore: store, environment)
    let text = try folder.holdingLock {
      let path = folder.certificate
      if !environment.files.exists(path) {
        try environment.writeWhole(Self.make(for: hosts, environment), to: path, isPrivate: true)
      }
      return try environment.files.read(path)
    }
    self = try locatingErrors(in: "\(folder.certificate)") {
      try Certificate(chain: text, key: text)
    }
  }

  /// A box has no battery for its clock, so the dates do not depend on one.
  private static func make(for hosts: [String], _ environment: Environment) throws -> Bytes {
    let context = EVP_PKEY_CTX_new_from_name(nil, "EC", nil)
    var key: OpaquePointer?
    let certificate = X509_new()
    defer {
      EVP_PKEY_CTX_free(context)
      EVP_PKEY_free(key)
      X509_free(certificate)
    }
    func extend(_ kind: Int32, _ value: String) -> Int32 {
      guard let part = X509V3_EXT_nconf_nid(nil, nil, kind, value) else { return 0 }
      defer { X509_EXTENSION_free(part) }
      return X509_add_ext(certificate, part, -1)
    }
    let isAddress = { (host: String) in
      host.contains(":") || host.allSatisfy { $0.isNumber || $0 == "." }
    }
    let names = Set(hosts).sorted().map { "\(isAddress($0) ? "IP" : "DNS"):\($0)" }
    let serial = environment.random(7).reduce(1) { UInt64($0) << 8 | UInt64($1) }
    let subject = X509_get_subject_name(certificate)
    // Not translated: this is its name.
    let steps: [() -> Int32] = [
      { EVP_PKEY_keygen_init(context) }, { EVP_PKEY_CTX_set_group_name(context, "P-256") },
      { EVP_PKEY_generate(context, &key) }, { X509_set_version(certificate, 2) },
      { ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial) },
      { ASN1_TIME_set_string_X509(X509_getm_notBefore(certificate), "20200101000000Z") },
      { ASN1_TIME_set_string_X509(X509_getm_notAfter(certificate), "99991231235959Z") },
      { X509_NAME_add_entry_by_txt(subject, "CN", V_ASN1_UTF8STRING, "Satchel", -1, -1, 0) },
      { X509_set_issuer_name(certificate, subject) }, { X509_set_pubkey(certificate, key) },
      { extend(NID_basic_constraints, "critical,CA:FALSE") },
      { extend(NID_ext_key_usage, "serverAuth") },
      { extend(NID_subject_alt_name, names.joined(separator: ",")) },
      { X509_sign(certificate, key, EVP_sha256()) },
    ]
    guard steps.allSatisfy({ $0() > 0 }) else {
      throw SatchelError(
        .ioError, tr("No certificate could be made for \(hosts[0])."),
        hint: tr("Give a plain name or address."))
    }
    return written { PEM_write_bio_X509($0, certificate) }
      + written { PEM_write_bio_PrivateKey($0, key, nil, nil, 0, nil, nil) }
  }

  private static func read(_ text: Bytes, by parse: (OpaquePointer) -> OpaquePointer?)
    -> OpaquePointer?
  {
    text.withUnsafeBytes { bytes in
      guard let input = BIO_new_mem_buf(bytes.baseAddress, Int32(bytes.count)) else { return nil }
      defer { BIO_free(input) }
      return parse(input)
    }
  }

  private static func written(by write: (OpaquePointer?) -> Int32) -> Bytes {
    let output = BIO_new(BIO_s_mem())
    defer { BIO_free(output) }
    _ = write(output)
    var bytes = Bytes(repeating: 0, count: BIO_ctrl_pending(output))
    BIO_read(output, &bytes, Int32(bytes.count))
    return bytes
  }
}
