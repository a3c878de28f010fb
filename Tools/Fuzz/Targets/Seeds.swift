import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelParity
import SatchelPlatform
import SatchelStorage

/// Valid inputs for the fuzz targets, all made by Satchel itself from its samples.
package struct Seeds: Sendable {
  static let keys = KeyPair(random: fixedBytes)
  static let protectedFile = (0..<9000).map { UInt8(truncatingIfNeeded: $0 * $0 >> 3) }
  private static let fixedBytes: RandomSource = { Bytes(repeating: 7, count: $0) }
  private static let time = Timestamp(milliseconds: 1_800_000_000_000)

  private let samples: Path

  package init(samples: Path) { self.samples = samples }

  func files(_ names: String...) throws -> [Bytes] {
    try names.map { try LocalFileSystem().read(samples / $0) }
  }

  static func encrypt(_ plain: Bytes) throws -> Bytes {
    var sealed = Bytes()
    var offset = 0
    try AgeWriter.encrypt(
      size: plain.count, for: .recipient(keys.identity.recipient), random: fixedBytes
    ) {
      offset += MemorySource(plain).read(into: $0, at: offset)
    } to: {
      sealed += $0
    }
    return sealed
  }

  /// Puts the CRC-32C of a parity file's first 72 bytes after them.
  static func resealingHeader(of parity: Bytes) -> Bytes {
    guard parity.count >= 76 else { return parity }
    let sum = ~parity[..<72].reduce(UInt32.max) { sum, byte in
      (0..<8).reduce(sum ^ UInt32(byte)) { sum, _ in sum >> 1 ^ (sum & 1) * 0x82f6_3b78 }
    }
    return parity[..<72] + withUnsafeBytes(of: sum.bigEndian) { Bytes($0) } + parity[76...]
  }

  private var party: PartyID { Self.keys.signing.publicKey.partyID }
  private var checkpoint: SignedCheckpoint {
    SignedCheckpoint(
      Checkpoint(length: 3, root: Digest(of: [])), of: party, signedBy: Self.keys.signing)
  }

  private var form: Form {
    get throws {
      let text = try files("pump.form.json")[0]
      return try Form(text: text, hash: Digest(of: text))
    }
  }

  var operation: Bytes {
    get throws {
      let author = ReportOperation.Author(
        depotID: party, deviceID: party, account: "north", by: "north", sequence: 1,
        time: Self.time, appVersion: "1.0.0")
      let photo = Photo(
        sha256: Digest(of: []), size: 1, mediaType: "image/jpeg", name: "é.jpg", caption: "\n",
        original: Photo.Original(sha256: Digest(of: []), size: 2))
      var operation = ReportOperation(
        id: OperationID(at: Self.time, random: Self.fixedBytes), author: author,
        reportID: ReportID(at: Self.time, random: Self.fixedBytes),
        form: try form.reference, payload: try JSONValue(parsing: files("answers.json")[0]),
        photos: [photo], salt: "00")
      operation.base = ReportOperation.Base(id: operation.id, hash: Digest(of: []), revision: 1)
      operation.resolves = [operation.id]
      return try operation.line()
    }
  }

  /// A bundle, decrypted.
  var archive: Bytes {
    get throws {
      let header = BundleHeader(
        depotID: party, sender: Self.keys.signing.publicKey, account: "north", token: "00",
        recipient: Self.keys.identity.recipient,
        exportNumber: 1, checkpoint: checkpoint, appVersion: "1.0.0", deviceTime: Self.time)
      let pages = PageWriter()
      try pages.add(
        operation, signature: Self.keys.signing.sign(operation, as: .operation), to: .operations)
      var sealed = Bytes()
      var plain = Bytes()
      try ContainerWriter(
        header.manifest(), members: pages.finish(), signedBy: Self.keys.signing,
        for: .recipient(header.recipient)
      )
      .write(random: Self.fixedBytes) { sealed += $0 }
      try AgeReader(MemorySource(sealed), keys: [.identity(Self.keys.identity)]).plaintext()
        .readToEnd { plain += $0 }
      return plain
    }
  }

  var records: [Bytes] {
    get throws {
      let records: [any JSONRepresentable] = [
        ReceiptHeader(
          checkpoint: checkpoint, minSupportedAppVersion: .current, depotTime: Self.time,
          role: .inspector),
        InviteHeader(
          depotName: "d", depotRecipient: Self.keys.identity.recipient, account: "a", name: "n",
          role: .supervisor, token: "t", checkpoint: checkpoint),
        VerdictRecord(
          operationID: nil, hash: Digest(of: []),
          verdict: .rejected(.dismissed, faults: [FieldFault("a", "b")]), isOpen: false,
          decision: Decision(outcome: .dismissed, by: "b", reason: "r", time: Self.time)),
        PublishedForm(form: try form, isRetired: false),
        Assignment(id: "1", account: "a", formID: "f", due: Self.time.day), Settings(),
      ]
      return records.map(\.json.line) + [Bytes(try archive.dropFirst(512).prefix { $0 != 0 })]
    }
  }

  var shipping: [Bytes] {
    var start = MerkleFrontier()
    start.append(Digest(of: []))
    let holding = ArchiveReceiptHeader.Holding(
      checkpoints: [start.checkpoint], wanted: [0], isKeptApart: false)
    let records: [any JSONRepresentable] = [
      ArchiveKeys(name: "a", Self.keys),
      ShipmentHeader(
        recipient: Self.keys.identity.recipient, start: start, checkpoint: checkpoint,
        ledgerLength: 2, heard: 1),
      ArchiveReceiptHeader(number: 1, histories: [holding], answers: ["a"], archiveTime: Self.time),
    ]
    let entry = LedgerEntry.photoHeld(Digest(of: []), account: "a")
    let addresses = [
      "postgresql://a@b:1/c?sslmode=require", "s3://a/b?endpoint=http://c:1&region=d",
    ]
    return records.map(\.json.line) + [entry.line(salt: "", time: Self.time.json, previous: nil)]
      + addresses.map { Bytes($0) }
  }

  var keyChanges: [Bytes] {
    let code = RecoveryCode(random: Self.fixedBytes)
    let thiefs = KeyPair { Bytes(repeating: 8, count: $0) }
    let changes = [Self.keys, thiefs].enumerated().map { index, keys in
      KeyChange(
        number: index + 1, of: party, to: keys, sheet: SheetKeys(code),
        after: checkpoint.checkpoint, vouchedBy: nil)
    }
    let notice = ErasureNotice(
      depotID: party, reportID: ReportID(at: Self.time, random: Self.fixedBytes), account: "a",
      by: "b",
      reason: "r", time: Self.time)
    let refill = JSONValue.record([
      "start": MerkleFrontier(), "end": checkpoint.checkpoint, "rest": [Digest(of: [])],
      "checkpoint": checkpoint,
    ])
    return [JSONValue(keyChanges: changes), notice.json, refill].map(\.line) + [
      Bytes(code.description)
    ]
  }

  var words: [Bytes] {
    let texts = [
      "2027-03-04T23:59:60.5+00:00", "1.2.3-beta", "4 GiB", "7K3M-Q9TD-2XWB-HN4R", "\(party)",
      "\(Self.keys.signing.publicKey)",
      "\(Self.keys.identity.recipient)",
    ]
    return texts.map(Bytes.init) + [
      Self.keys.identity.file, Self.keys.signing.file, checkpoint.text,
      checkpoint.signature.armoured,
    ]
  }

  /// The demo's package, without its large files, as a tar.
  var evidence: Bytes {
    get throws {
      let files = LocalFileSystem()
      let environment = Environment()
      let demo = Demo(in: environment.scratchPath(in: Path("/tmp")), environment) { _ in
      }
      defer { try? files.removeTree(demo.folder) }
      _ = try demo.run()
      var bytes = Bytes()
      var waiting = [demo.evidence]
      let archive = try ArchiveWriter(.tar) { bytes += $0 }
      while let path = waiting.popLast() {
        if files.isFolder(path) {
          waiting += try files.list(path)
        } else if !["jpg", "html"].contains(path.fileExtension),
          case let content = try files.read(path)
        {
          try archive.begin(
            String(path.description.dropFirst(demo.folder.description.count + 1)),
            size: content.count)
          try content.withUnsafeBytes(archive.write)
        }
      }
      try archive.finish()
      return bytes
    }
  }

  static let sheets = [
    [["id", "account", "form", "due"], ["7", "north", "pump", "46450.5"]],
    [
      ["type", "name", "label::Kiswahili (sw)", "required", "relevant", "constraint"],
      ["integer", "a", "A", "yes", "", ". &gt; 0"],
      ["begin repeat", "r", "R", "", "${a} = 1"], ["text", "b", "B_x000D_", "yes", "${a} != 2"],
      ["geopoint", "c"], ["end repeat"],
    ],
  ].map { rows in
    let cells = rows.map { row in
      row.map {
        Double($0) == nil
          ? "<c t=\"inlineStr\"><is><t>\($0)</t></is></c>"
          : "<c s=\"\($0.count > 1 ? 1 : 0)\"><v>\($0)</v></c>"
      }.joined()
    }
    return Bytes(
      "<worksheet><sheetData><row r=\"2\">\(cells.joined(separator: "</row><row>"))</row></sheetData><mergeCell ref=\"G3:G4\"/></worksheet>"
    )
  }

  static func workbook(sheet: Bytes) throws -> Bytes {
    let parts = [
      ("xl/workbook.xml", Bytes(#"<workbook><sheet name="survey" id="1"/></workbook>"#)),
      ("xl/sheet.xml", sheet),
      ("xl/_rels/workbook.xml.rels", Bytes(#"<Relationship Id="1" Target="sheet.xml"/>"#)),
      (
        "xl/styles.xml",
        Bytes(
          #"<s><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts><cellXfs><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></s>"#
        )
      ),
    ]
    var bytes = Bytes()
    let archive = try ArchiveWriter(.zip) { bytes += $0 }
    try archive.setCompression(false)
    for (name, content) in parts {
      try archive.begin(name, size: content.count)
      try content.withUnsafeBytes(archive.write)
    }
    try archive.finish()
    return bytes
  }

  var parity: Bytes {
    get throws {
      var bytes = Bytes()
      try Parity().writeParity(
        for: MemorySource(Self.protectedFile), sha256: Digest(of: Self.protectedFile), percent: 5
      ) { bytes += $0 }
      return bytes
    }
  }
}
