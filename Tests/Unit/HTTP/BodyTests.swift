import SatchelCore
import Testing

@testable import SatchelApp
@testable import SatchelHTTP
@testable import TestSupport

@Suite(.failsOnHang) struct BodyTests {
  @Test func multipartIsReadAsClientsWriteItAndNeverCutShort() throws {
    let content = Seeded(1).bytes((1 << 18) - 120) + Bytes("\r\n--edg\r\n")
    let head =
      "preamble\r\n--edge\r\nContent-Type: image/jpeg\r\ncontent-disposition: form-data; name=photo; filename=\"a; \\\"b\\\".jpg\"\r\n\r\n"
    let body = Bytes(head) + content + Bytes("\r\n--edge--")
    func parts(_ body: Bytes) throws -> [FormPart] {
      try FormPart.parts(
        of: MemorySource(body), contentType: "Multipart/Form-Data; Boundary=\"edge\"; charset=utf-8"
      )
    }
    let part = try #require(parts(body).first)
    #expect(part.name == "photo")
    #expect(part.fileName == "a; \"b\".jpg")
    #expect(try part.content.allBytes() == content)
    for cut in 1...12 { #expect(failure { try parts(body.dropLast(cut)) }?.code == .inputInvalid) }
  }

  @Test(arguments: ["", "a b+c&d=e%20", "Ñandú/水 100%", "nul\u{0}inside"])
  func textSurvivesAnAddressOrAForm(text: String) {
    #expect(URLCoding.decode(formField: Bytes(URLCoding.encode(text))[...]) == text)
  }

  @Test func aFormsFieldsAreReadAsBrowsersSendThem() throws {
    let headers = ["content-type": "application/x-www-form-urlencoded"]
    var request = Request(method: "POST", path: "/", headers: headers, query: [])
    request.receive(MemorySource(Bytes("a=1+%2B+1%3d2&b&c=&d=5%&e=x=y")))
    try request.readForm()
    #expect(["a", "b", "c", "d", "e"].map { request[$0] } == ["1 + 1=2", "", "", "5%", "x=y"])
  }
}
