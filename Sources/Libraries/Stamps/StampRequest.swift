internal import CCrypto
import SatchelCore

/// An RFC 3161 request, as `openssl ts -query -sha256 -cert -no_nonce` makes it. It needs no nonce,
/// since an older stamp on the same checkpoint would only be a better one.
func stampRequest(for hash: Digest) -> Bytes {
  let request = TS_REQ_new()
  let imprint = TS_MSG_IMPRINT_new()
  let algorithm = X509_ALGOR_new()
  defer {
    X509_ALGOR_free(algorithm)
    TS_MSG_IMPRINT_free(imprint)
    TS_REQ_free(request)
  }
  var bytes = hash.bytes
  X509_ALGOR_set0(algorithm, OBJ_nid2obj(NID_sha256), V_ASN1_NULL, nil)
  TS_MSG_IMPRINT_set_algo(imprint, algorithm)
  TS_MSG_IMPRINT_set_msg(imprint, &bytes, Int32(bytes.count))
  TS_REQ_set_version(request, 1)
  TS_REQ_set_msg_imprint(request, imprint)
  TS_REQ_set_cert_req(request, 1)

  var encoded = Bytes(repeating: 0, count: Int(i2d_TS_REQ(request, nil)))
  encoded.withUnsafeMutableBufferPointer { buffer in
    var cursor = buffer.baseAddress
    i2d_TS_REQ(request, &cursor)
  }
  return encoded
}

package func isStampRequest(_ bytes: Bytes) -> Bool {
  let request = bytes.decoded(by: d2i_TS_REQ)
  defer { TS_REQ_free(request) }
  return request != nil
}

extension Bytes {
  /// What one of libcrypto's `d2i` functions makes of it. The caller frees that.
  func decoded(
    by decode: (
      UnsafeMutablePointer<OpaquePointer?>?, UnsafeMutablePointer<UnsafePointer<UInt8>?>?, Int
    ) -> OpaquePointer?
  ) -> OpaquePointer? {
    defer { ERR_clear_error() }
    return withUnsafeBufferPointer { buffer in
      var cursor = buffer.baseAddress
      return isEmpty ? nil : decode(nil, &cursor, count)
    }
  }
}
