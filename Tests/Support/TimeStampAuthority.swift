import SatchelCore
import SatchelPlatform
import Testing

/// `openssl ts`, with a made-up root and a certificate under it. Its files are in a folder of its name.
struct TimeStampAuthority {
  let scratch: Scratch
  let name: String

  init(_ name: String = "tsa", in scratch: Scratch) throws {
    self.scratch = scratch
    self.name = name
    try scratch.file(
      "\(name)/tsa.cnf",
      """
      [tsa]
      default_tsa = made_up
      [made_up]
      serial = \(scratch.path / name)/serial
      signer_cert = \(scratch.path / name)/own.pem
      signer_key = \(scratch.path / name)/own.key
      signer_digest = sha256
      default_policy = 1.2.3.4
      digests = sha256
      """)
    try scratch.shell(
      """
      cd \(name); echo 01 > serial
      new="openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
      $new -subj /CN=root -keyout root.key -out root.pem
      $new -subj /CN=own -keyout own.key -out own.pem -CA root.pem -CAkey root.key \\
        -addext extendedKeyUsage=critical,timeStamping -addext basicConstraints=CA:false
      """)
  }

  var command: String { "openssl ts -reply -config \(scratch.path / name)/tsa.cnf" }

  func answer(_ request: String, as reply: String) throws {
    try scratch.shell("\(command) -queryfile '\(request)' -out '\(reply)'")
  }
}
