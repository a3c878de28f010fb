internal import CCrypto
import SatchelCore

/// An authority's RFC 3161 reply, as libcrypto reads it.
final class StampReply {
  /// The SHA-256 that it is on.
  let hash: Digest
  let time: Timestamp
  private let response: OpaquePointer

  /// Its signature is not checked here.
  init(_ bytes: Bytes) throws {
    try Limit.stampBytes.check(bytes.count)
    guard let response = bytes.decoded(by: d2i_TS_RESP) else {
      throw Self.refusal(
        isStampRequest(bytes)
          ? tr("It is a request for a time-stamp, and not the reply.")
          : tr("It is not a reply from a time-stamp authority."))
    }
    guard let info = TS_RESP_get_tst_info(response) else {
      TS_RESP_free(response)
      throw Self.refusal(tr("The authority has refused the request."))
    }
    guard let hash = Self.hash(in: info), let time = Self.time(in: info) else {
      TS_RESP_free(response)
      throw Self.refusal(tr("It is not a time-stamp on a SHA-256 hash."))
    }
    self.response = response
    self.hash = hash
    self.time = time
  }

  deinit { TS_RESP_free(response) }

  /// Checks it against the certificate that it carries. That shows damage, and not who made it.
  func checkWhole() throws {
    let signers = PKCS7_get0_signers(TS_RESP_get_token(response), nil, 0)
    defer { OPENSSL_sk_free(signers) }
    try check(trusting: OpaquePointer(OPENSSL_sk_value(signers, 0)).map { [$0] } ?? [])
  }

  /// Certificates are judged at the stamp's own time, since evidence outlasts them.
  func check(trusting certificates: [OpaquePointer]) throws {
    let store = X509_STORE_new()
    defer {
      X509_STORE_free(store)
      ERR_clear_error()
    }
    for certificate in certificates { X509_STORE_add_cert(store, certificate) }
    // The authority's own certificate serves as well as its root's.
    X509_STORE_set_flags(store, UInt(X509_V_FLAG_PARTIAL_CHAIN))
    X509_VERIFY_PARAM_set_time(X509_STORE_get0_param(store), time.millisecondsSince1970 / 1000)
    X509_STORE_set_purpose(store, X509_PURPOSE_TIMESTAMP_SIGN)
    // As CMS, since libcrypto's own check of a time-stamp does not know RSA-PSS. CAdES has it compare
    // the signer's certificate with the one that the signature names, as RFC 3161 asks.
    let token = tokenAsCMS()
    defer { CMS_ContentInfo_free(token) }
    if let token, OPENSSL_sk_num(CMS_get0_SignerInfos(token)) == 1,
      CMS_verify(token, nil, store, nil, nil, UInt32(CMS_BINARY | CMS_CADES)) == 1
    {
      return
    }
    let reason = ERR_reason_error_string(ERR_peek_last_error()).map { String(cString: $0) } ?? "?"
    throw Self.refusal(tr("It is damaged, or is not signed by that authority (\(reason))."))
  }

  private func tokenAsCMS() -> OpaquePointer? {
    let token = TS_RESP_get_token(response)
    var bytes = Bytes(repeating: 0, count: max(0, Int(i2d_PKCS7(token, nil))))
    bytes.withUnsafeMutableBufferPointer { buffer in
      var cursor = buffer.baseAddress
      if cursor != nil { i2d_PKCS7(token, &cursor) }
    }
    return bytes.decoded(by: d2i_CMS_ContentInfo)
  }

  private static func hash(in info: OpaquePointer) -> Digest? {
    let imprint = TS_TST_INFO_get_msg_imprint(info)
    let message = TS_MSG_IMPRINT_get_msg(imprint)
    guard OBJ_obj2nid(TS_MSG_IMPRINT_get_algo(imprint)?.pointee.algorithm) == NID_sha256 else {
      return nil
    }
    return Digest(
      bytes: Bytes(
        UnsafeBufferPointer(
          start: ASN1_STRING_get0_data(message), count: Int(ASN1_STRING_length(message)))))
  }

  private static func time(in info: OpaquePointer) -> Timestamp? {
    let epoch = ASN1_TIME_set(nil, 0)
    defer { ASN1_TIME_free(epoch) }
    var days: Int32 = 0
    var seconds: Int32 = 0
    guard ASN1_TIME_diff(&days, &seconds, epoch, TS_TST_INFO_get_time(info)) == 1 else {
      return nil
    }
    return Timestamp(milliseconds: Int(seconds) * 1000).adding(days: Int(days))
  }

  private static func refusal(_ message: String) -> SatchelError {
    .invalid(
      message, hint: tr("Send the request to the authority again, and bring back its reply."))
  }
}
