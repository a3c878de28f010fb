import SatchelApp
import SatchelArchive
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelFormat
import SatchelParity
import SatchelPhotos
import SatchelPlatform
import SatchelTables

/// One parser to feed with arbitrary bytes. It may throw, but must not crash, hang or break a
/// stated property. libFuzzer and the seeded property tests both run these.
package struct FuzzTarget: Sendable {
  package let name: String
  package let seeds: @Sendable (Seeds) throws -> [Bytes]
  package let run: @Sendable (Bytes) throws -> Void

  package static let all = files + lists + keys

  private static let files = [
    FuzzTarget(name: "json") {
      try $0.files("answers.json", "batch.jsonl") + [$0.operation]
    } run: { bytes in
      _ = try? JSONValue.lines(saved: bytes).map { try $0.value() }
      let value = try JSONValue(saved: bytes)
      precondition((try? JSONValue(parsing: value.pretty))?.compact == value.compact)
      precondition(value.merging(value).merging(value) == value.merging(value))
    },
    FuzzTarget(name: "form") {
      try $0.files("pump-v2.form.json", "latrine.form.json")
    } run: { bytes in
      let form = try Form(text: bytes, hash: Digest(of: bytes))
      try? form.reviewForPublishing()
      // The form is as good a stream of odd values as any.
      let earlier = try Form(
        text: form.json.adding(.record(["version": 1])).compact, hash: Digest(of: []))
      let catalog = FormCatalog(
        [earlier, form].map { PublishedForm(form: $0, isRetired: false) })
      _ = catalog.moveToNewest(form.json, from: earlier)
      for field in form.root.leaves.prefix(20) {
        _ = form.schema.faults(
          in: (try? form.patch(setting: field.name, to: form.title)) ?? form.json)
      }
    },
    FuzzTarget(name: "operation") {
      [try $0.operation]
    } run: { bytes in
      let line = try ReportOperation(line: bytes).line()
      precondition((try? ReportOperation(line: line).line()) == line)
    },
    FuzzTarget(name: "records") {
      try $0.records
    } run: { bytes in
      _ = try? BundleHeader(Manifest(text: bytes))
      let json = try JSONValue(parsing: bytes)
      let types: [any JSONConvertible.Type] = [
        ReceiptHeader.self, InviteHeader.self, VerdictRecord.self, HoldingRecord.self,
        PublishedForm.self, Assignment.self,
        Settings.self, TeamMember.self, UploadRecord.self, FilePartRecord.self, FormSource.self,
      ]
      for type in types { _ = (try? type.init(json: json))?.json }
    },
    FuzzTarget(name: "shipping") {
      $0.shipping
    } run: { bytes in
      _ = try? ArchiveKeys(saved: bytes)
      _ = try? LedgerLine(bytes, at: 0)
      _ = try? PostgresAddress(bytes.text)
      if let address = try? S3Address(bytes.text) {
        precondition((try? S3Address(address.description))?.description == address.description)
      }
      let json = try JSONValue(parsing: bytes)
      _ = try? ArchiveReceiptHeader(json: json)
      var start = try ShipmentHeader(json: json).start
      start.append(Digest(of: bytes))
    },
    FuzzTarget(name: "request") {
      let answers = try $0.files("answers.json")[0].text
      return [
        Bytes(
          #"{"deviceId":"a","appVersion":"1","schemaVersion":1,"reports":[{"localId":"b","assignmentId":"c","baseRevision":1,"payload":\#(answers)}]}"#
        )
      ]
    } run: { bytes in
      let reports = try KeylessBatch(parsing: bytes).reports.count { _ in true }
      // Wherever the strict parser can read it, skipping the payloads must find the same reports.
      if let whole = try? JSONValue(parsing: bytes) {
        precondition(whole["reports"]?.array?.count == reports)
      }
    },
    FuzzTarget(name: "multipart") { _ in
      [
        Bytes(
          "--b\r\nContent-Disposition: form-data; name=\"photo\"; filename=\"a\\\".jpg\"\r\n\r\nabc\r\n--b\r\n\r\n\r\n--b--\r\n"
        )
      ]
    } run: { bytes in
      let type = "multipart/form-data; boundary=b"
      _ = try? FormPart.parts(
        of: MemorySource(bytes), contentType: type + bytes.prefix(200).map { $0 }.text)
      for part in try FormPart.parts(of: MemorySource(bytes), contentType: type) {
        precondition((try? part.content.allBytes())?.firstIndex(of: Bytes("\r\n--b")) == nil)
      }
    },
    FuzzTarget(name: "submission") { _ in
      [XFormFuzzing.post]
    } run: {
      try XFormFuzzing.receive($0)
    },
    FuzzTarget(name: "words") {
      $0.words
    } run: { bytes in
      let text = bytes.text
      _ = (
        Timestamp(text)?.description, CalendarDay(text), AppVersion(text), Int(byteSize: text),
        ReportID(text), Digest(hex: text)
      )
      _ = (
        PublicKey(text), AgeRecipient(text), AgeIdentity(file: bytes), SigningKey(file: bytes),
        try? InviteCode(typed: text)
      )
      _ = (
        NumberSpelling(text), CalendarDay(typed: text), PositionSpelling.position(text),
        text.asNewName
      )
      _ = try? Form.respellingPatterns(in: ["schema": ["pattern": text.json]])
      _ = Signature(armoured: bytes).isValid(
        for: bytes, by: Seeds.keys.signing.publicKey, as: .operation)
      _ = try? SignedCheckpoint(text: bytes, signature: Signature(base64: bytes))
      precondition(
        SafeNames.stem(from: text).utf8.allSatisfy { $0 < 128 && $0 > 32 && $0 != 47 && $0 != 46 })
    },
    FuzzTarget(name: "signature") { _ in
      [Seeds.keys.signing.sign([], as: .operation).blob]
    } run: { bytes in
      precondition(
        !Signature(blob: bytes).isValid(for: [1], by: Seeds.keys.signing.publicKey, as: .operation))
    },
    FuzzTarget(name: "age") {
      [try Seeds.encrypt($0.operation)]
    } run: { bytes in
      try AgeReader(MemorySource(bytes), keys: [.identity(Seeds.keys.identity)]).plaintext()
        .readToEnd { _ in }
    },
    // The input is the archive, which is encrypted here so that changes to it get past age.
    FuzzTarget(name: "container") {
      [try $0.archive]
    } run: { bytes in
      let container = try ContainerReader(
        MemorySource(Seeds.encrypt(bytes)), key: .identity(Seeds.keys.identity))
      for page in container.pages(of: .operations) { _ = try container.signedLines(on: page) }
    },
    FuzzTarget(name: "parity") {
      [try $0.parity]
    } run: { bytes in
      // Mending the header's checksum lets changes to its numbers through.
      let file = MemorySource([0] + Seeds.protectedFile.dropFirst())
      let parity = MemorySource(Seeds.resealingHeader(of: bytes))
      _ = (Parity().isWhole(parity), Parity().resembles(file, parity: parity))
      _ = try Parity().repair(file, parity: parity, spool: Spool(in: Path("/tmp"), Environment()))?
        .bytes(at: 0, count: 1 << 16)
    },
    FuzzTarget(name: "evidence") {
      [try $0.evidence]
    } run: { bytes in
      var environment = Environment()
      environment.files = OneFile(content: bytes)
      _ = try Verification(of: Path("package.tar"), depotFingerprint: nil, environment: environment)
    },
    FuzzTarget(name: "jpeg") {
      try $0.files("photos/plate.jpg")
    } run: { bytes in
      _ = try JPEGShrinker().isWhole(MemorySource(bytes), of: MediaType.of(MemorySource(bytes)))
      // A claim of many pixels is legal and slow, and finds nothing that a small one would not.
      let frame = bytes.indices.dropLast(8).first {
        bytes[$0] == 0xff && bytes[$0 + 1] & 0xf0 == 0xc0 && max(bytes[$0 + 5], bytes[$0 + 7]) > 3
          && bytes[$0 + 1] != 0xc4
      }
      _ = try JPEGShrinker().shrink(bytes, maxEdge: frame == nil ? 16 : nil, quality: 80)
    },
    // The input is run as a calculation, a constraint and a filter of one small form.
    FuzzTarget(name: "xpath") { _ in
      XFormFuzzing.expressions.map { Bytes($0) }
    } run: { bytes in
      try XFormFuzzing.fillIn(XFormFuzzing.form(round: bytes.text))
    },
    FuzzTarget(name: "xform") { _ in
      XFormFuzzing.expressions.map(XFormFuzzing.form)
    } run: { bytes in
      try XFormFuzzing.fillIn(bytes)
    },
    // The input is the XML of a sheet, which is zipped here so that changes to it get past the checksum.
    FuzzTarget(name: "workbook") { _ in
      Seeds.sheets
    } run: { bytes in
      let workbook = try Seeds.workbook(sheet: bytes)
      _ = try? Workbook(workbook).failedFormulas(inSheets: ["survey"]) { _ in true }
      _ = try Table.assignments(saved: workbook)
    },
    FuzzTarget(name: "table") {
      try $0.files("assignments.csv", "team.csv") + [
        Bytes("sep=;\nid;account;form;due\n1;a;f;Thu 4th March 27\n2;a;f;13/04/2027 0:00\n")
      ]
    } run: { bytes in
      _ = try? Table.team(saved: bytes)
      _ = try Table.assignments(saved: bytes)
    },
  ]
}
