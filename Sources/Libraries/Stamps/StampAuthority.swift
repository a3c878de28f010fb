internal import CCrypto
import SatchelCore
import SatchelCrypto
import SatchelEvidence

/// The certificates of the time-stamp authorities that a person trusts.
package final class StampAuthority {
  private var certificates: [OpaquePointer] = []

  /// - Parameter file: Any number of certificates as PEM, or one as DER.
  package init(certificates file: Bytes) throws {
    try Limit.inputBytes.check(file.count)
    file.withUnsafeBytes { bytes in
      let input = BIO_new_mem_buf(bytes.baseAddress, Int32(bytes.count))
      defer { BIO_free(input) }
      while input != nil, let certificate = PEM_read_bio_X509(input, nil, { _, _, _, _ in 0 }, nil)
      {
        certificates.append(certificate)
      }
    }
    if let certificate = file.decoded(by: d2i_X509) { certificates.append(certificate) }
    guard !certificates.isEmpty else {
      throw SatchelError.invalid(
        tr("It holds no certificate."),
        hint: tr("Get the certificate from the time-stamp authority itself."))
    }
  }

  deinit {
    for certificate in certificates { X509_free(certificate) }
  }

  /// The time that a stamp gives, if it is from one of these and on the checkpoint beside it.
  package func time(of stamp: EvidenceStamp) throws -> Timestamp {
    let reply = try StampReply(stamp.reply)
    guard reply.hash == Digest(of: stamp.text) else {
      throw SatchelError.invalid(tr("It is a time-stamp on something else."))
    }
    try reply.check(trusting: certificates)
    return reply.time
  }
}

extension Verification {
  /// Returns the earliest time by which an authority that you trust says that all the package's
  /// entries existed. It is nil if no such time-stamp covers them, or if the package has a fault.
  ///
  /// - Parameter certificates: The authority's own or its root's, as PEM or DER. Get them from the
  ///   authority, never from the depot.
  /// - Throws: `inputInvalid` if they hold no certificate.
  public func existedBy(trusting certificates: [UInt8]) throws -> Timestamp? {
    var dated = self
    dated.checkStamps(by: try StampAuthority(certificates: certificates).time)
    return dated.existedBy
  }
}
