import SatchelCore
import SatchelCrypto

package enum FileKind: String, CaseIterable, Sendable, JSONConvertible {
  case bundle, receipt, invite, recovery, shipment, refill
  case archiveReceipt = "archive-receipt"

  /// Those that go to and fro on sticks, with parity.
  package static let travelling = [bundle, receipt, shipment, archiveReceipt, refill]

  /// The newest format that can be read.
  package var format: Int { [.receipt, .invite, .shipment].contains(self) ? 2 : 1 }

  package var fileExtension: String { self == .bundle ? "satchel" : rawValue }
}

/// The signed first member of every container, and the authority on all the others.
package struct Manifest: Sendable {
  package struct Member: Hashable, Sendable {
    package let name: String
    package let size: Int
    package let sha256: Digest
  }

  package let kind: FileKind
  package let depotID: PartyID
  package let sender: PublicKey
  /// The ID of the depot, device or archive that it is for, or an invite's account.
  package let addressee: String
  /// The fields of this kind of file, beside the common ones.
  package let fields: JSONValue
  package internal(set) var members: [Member] = []
  private var format: Int

  package init(
    kind: FileKind, depotID: PartyID, sender: PublicKey, addressee: String, fields: JSONValue
  ) {
    self.kind = kind
    self.depotID = depotID
    self.sender = sender
    self.addressee = addressee
    self.fields = fields
    format = kind == .shipment ? 1 : kind.format
  }

  /// Of a file that a depot signs.
  package init(kind: FileKind, from depot: DepotKeys, addressee: String, fields: JSONValue) {
    self.init(
      kind: kind, depotID: depot.id, sender: depot.signingKey, addressee: addressee,
      fields: fields.adding(JSONValue(keyChanges: depot.changes)))
    // An archive from before keys could change would call it forged.
    if !depot.formerKeys.isEmpty { format = kind.format }
  }

  package init(text: Bytes) throws {
    var json = try JSONObject(json: JSONValue(parsing: text))
    let version: Int = try json.json.get("v")
    // A later format may have a kind of file that this release does not know.
    let newest = ((try? json.json.get("kind")) ?? FileKind.receipt).format
    guard version <= newest else {
      throw SatchelError(
        .formatTooNew,
        tr(
          "It is in format \(version), and this Satchel reads up to format \(newest)."),
        hint: tr("Update Satchel, then try again. The file is not harmed."))
    }
    let list: [JSONValue] = try json.json.get("members")
    try Limit.members.check(list.count)
    json["members"] = nil
    format = version
    fields = .object(json)
    kind = try fields.get("kind")
    depotID = try fields.get("depotId")
    sender = try fields.get("sender")
    addressee = try fields.get("addressee")
    members = try list.map {
      Member(name: try $0.get("name"), size: try $0.get("size"), sha256: try $0.get("sha256"))
    }
    guard version >= 1, Set(members.map(\.name)).count == members.count else {
      throw SatchelError.invalid(tr("Its version is 0, or it lists a member twice."))
    }
    for member in members {
      try
        (member.name.hasSuffix(".jsonl") || member.name.hasSuffix(".sigs")
        ? Limit.pageBytes : .photoBytes).check(member.size)
    }
  }

  var text: Bytes {
    let list = members.map {
      JSONValue.record(["name": $0.name, "size": $0.size, "sha256": $0.sha256])
    }
    return JSONValue.record([
      "v": format, "kind": kind, "depotId": depotID, "sender": sender,
      "addressee": addressee,
    ])
    .adding(fields).adding(.record(["members": list])).line
  }
}

/// Where things lie in a container's ustar archive.
enum Layout {
  static let manifestName = "manifest.json"
  static let signatureName = "manifest.json.sig"
  static let blockSize = 512
  static let trailerSize = 2 * blockSize

  /// A member's header and its padded content.
  static func span(ofMemberSized size: Int) -> Int {
    blockSize + size.dividedRoundingUp(by: blockSize) * blockSize
  }
}
