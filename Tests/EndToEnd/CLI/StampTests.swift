import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelFormat
import SatchelPlatform
import SatchelStamps
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct StampTests {
  private let world: World
  private let authority: TimeStampAuthority
  private var scratch: Scratch { world.scratch }

  init() throws {
    world = try World()
    try world.device.add()
    try world.trip()
    authority = try TimeStampAuthority(in: world.scratch)
  }

  @discardableResult
  private func stamp(by authority: TimeStampAuthority) throws -> JSONValue {
    try scratch.satchel("depot stamp --request stick/a.tsq")
    try authority.answer("stick/a.tsq", as: "stick/a.tsr")
    return try scratch.satchel("depot stamp --reply stick/a.tsr")
  }

  private func verify(_ words: String, status: Int = 0) throws -> JSONValue {
    try scratch.satchel(
      "verify \(words) --depot", world.depot.signingKey.fingerprint, status: status)
  }

  @Test func aStampThatIsSignedWithRSAPSSIsTaken() throws {
    try scratch.satchel("depot stamp --request a.tsq")
    try scratch.shell(
      """
      openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=pss -keyout pss.key -out pss.pem \\
        -CA tsa/root.pem -CAkey tsa/root.key -addext extendedKeyUsage=critical,timeStamping \\
        -addext basicConstraints=CA:false
      """)
    // After the certificate is made, since it is judged at the stamp's own time.
    try authority.answer("a.tsq", as: "plain.tsr")
    try scratch.shell(
      """
      openssl ts -reply -in plain.tsr -token_out -out token
      openssl cms -verify -noverify -binary -inform DER -in token -out info
      openssl cms -sign -cades -nodetach -binary -md sha256 -econtent_type id-smime-ct-TSTInfo -in info \\
        -signer pss.pem -inkey pss.key -keyopt rsa_padding_mode:pss -outform DER -out pss.token
      openssl ts -reply -token_in -in pss.token -out pss.tsr
      """)
    #expect(try scratch.satchel("depot stamp --reply pss.tsr")["added"] == true)
    try scratch.satchel("depot evidence --all --out bag")
    #expect(try verify("bag --tsa tsa/root.pem")["existedBy"]?.string != nil)
  }

  @Test func aStampTravelsByFilesAndOpenSSLAgrees() async throws {
    #expect(try scratch.satchel("depot status")["lastStamp"] == .null)
    let time: Timestamp = try stamp(by: authority).get("time")
    #expect(try scratch.satchel("depot stamp --reply stick/a.tsr")["added"] == false)
    #expect(try scratch.satchel("depot status").get("lastStamp") == time)
    try world.trip()
    #expect(try scratch.satchel("depot evidence --all --out bag")["warnings"] == nil)
    let seconds = try scratch.shell(
      """
      openssl ts -verify -data bag/data/stamps/1.txt -in bag/data/stamps/1.tsr -CAfile tsa/root.pem >/dev/null
      openssl ts -query -data bag/data/stamps/1.txt -sha256 -cert -no_nonce | cmp - stick/a.tsq
      openssl x509 -in tsa/own.pem -outform der -out own.der
      date +%s -d "$(openssl ts -reply -in stick/a.tsr -text | sed -n 's/Time stamp: //p')"
      """)
    #expect(seconds == "\(time.millisecondsSince1970 / 1000)\n")
    for certificate in ["tsa/root.pem", "own.der"] {
      #expect(try verify("bag --tsa \(certificate)").get("existedBy") == time)
    }
    #expect(try verify("bag")["existedBy"] == .null)
    let result = try await Verification(ofPackageAt: "\(scratch.path)/bag", depotFingerprint: nil)
    #expect(try result.existedBy(trusting: (scratch.path / "tsa/root.pem").bytes) == time)
  }

  @Test func onlyATrustedStampThatCoversAllOfItCounts() throws {
    let other = try TimeStampAuthority("other", in: scratch)
    try stamp(by: other)
    try scratch.satchel("depot evidence --all --out untrusted")
    #expect(try verify("untrusted --tsa tsa/root.pem", status: 3)["existedBy"] == .null)
    try stamp(by: authority)
    try world.device.add()
    try world.trip()
    #expect(
      try scratch.satchel("depot evidence --all --out late").column("warnings", "code") == [
        "NOT_STAMPED"
      ])
    for name in ["tsa", "other"] { _ = try verify("late --tsa \(name)/root.pem", status: 3) }

    let first = try stamp(by: authority)["time"]
    try scratch.shell("sleep 1")
    #expect(try stamp(by: authority)["time"] != first)
    try scratch.satchel("depot evidence --all --out bag")
    #expect(try verify("bag --tsa tsa/root.pem")["existedBy"] == first)
    #expect(try verify("bag --tsa stick/a.tsq", status: 1).errorCode == "INPUT_INVALID")
  }

  @Test(arguments: [
    ("cp ../early.tsr data/stamps/2.tsr", 3), ("sed -i '2s/.*/9999/' data/stamps/2.txt", 1),
  ])
  func theDepotCannotBorrowAnEarlierStamp(script: String, status: Int) throws {
    try stamp(by: authority)
    try scratch.shell("cp stick/a.tsr early.tsr")
    try world.device.add()
    try world.trip()
    try stamp(by: authority)
    try scratch.satchel("depot evidence --all --out bag")
    try scratch.shell("cd bag; \(script); \(signPackageAgain)")
    #expect(try verify("bag --tsa tsa/root.pem", status: status)["existedBy"] == .null)
  }

  @Test func aReplyThatIsOfNoUseIsRefusedWhileAnotherCanBeAskedFor() throws {
    try scratch.satchel("depot stamp --request a.tsq")
    try authority.answer("a.tsq", as: "a.tsr")
    try scratch.shell(
      """
      touch empty; head -c 300 a.tsr > cut; cp a.tsr flipped; echo Notes > notes
      openssl ts -query -data notes -sha256 -cert -out b.tsq; \(authority.command) -queryfile b.tsq -out foreign
      openssl ts -query -data notes -sha1 -out c.tsq; \(authority.command) -queryfile c.tsq -out refused
      """)
    try (scratch.path / "flipped").edit { $0[$0.count - 5] ^= 1 }
    let causes = [
      "empty": "not a reply", "cut": "not a reply", "a.tsq": "a request", "flipped": "damaged",
      "foreign": "no request", "refused": "has refused",
    ]
    for (name, cause) in causes {
      #expect(
        try scratch.satchel("depot stamp --reply \(name)", status: 1).description.contains(cause),
        "\(name)")
    }
    #expect(try scratch.satchel("depot status")["lastStamp"] == .null)
    #expect(
      try scratch.satchel("depot stamp --request notes", status: 1).errorCode == "ALREADY_EXISTS")
    try scratch.satchel("depot stamp", status: 64)
  }

  @Test func aStampComesFromAnAddress() throws {
    try scratch.file(
      "serve.py",
      """
      import http.server, subprocess
      class Handler(http.server.BaseHTTPRequestHandler):
          def do_POST(self):
              open('query', 'wb').write(self.rfile.read(int(self.headers['Content-Length'])))
              if self.path != '/' or self.headers['Content-Type'] != 'application/timestamp-query':
                  return self.send_error(404)
              self.send_response(200); self.end_headers()
              self.wfile.write(subprocess.check_output('\(authority.command) -queryfile query', shell=True))
      server = http.server.HTTPServer(('127.0.0.1', 0), Handler)
      print(server.server_port, flush=True); server.serve_forever()
      """)
    let server = try Running(["\(python)", "serve.py"], in: scratch.path)
    defer { server.stop() }
    let url = "http://127.0.0.1:\(try eventually("the port") { Int(server.outputSoFar.trimmed) })/"
    #expect(try scratch.satchel("depot stamp \(url)other", status: 1).errorCode == "SYNC_FAILED")
    let time = try scratch.satchel("depot stamp \(url)")["time"]
    try scratch.satchel("depot evidence --all --out bag.zip")
    #expect(try verify("bag.zip --tsa tsa/root.pem")["existedBy"] == time)
  }
}
