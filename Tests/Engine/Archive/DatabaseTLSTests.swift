import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct DatabaseTLSTests {
  /// The test server has no TLS. `127.1` leads to it, and is not known to mean this machine.
  @Test(arguments: [("", "", 1), ("?sslmode=disable", "", 0), ("", "disable", 0)])
  func anotherMachineMustShowACertificateUnlessThatIsWaived(
    query: String, variable: String, status: Int
  ) throws {
    let own = try SharedServers.withPostgres { try $0.newDatabase() }
    let result = try Scratch().satchel(
      "archive init --name Head --database", own.replacing("127.0.0.1", with: "127.1") + query,
      status: status,
      variables: SharedServers.secrets.merging(variable.isEmpty ? [:] : ["PGSSLMODE": variable]) {
        $1
      })
    #expect(result.description.contains("SSL was required") == (status == 1))
  }
}
