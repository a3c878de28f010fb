internal import CZlib
import SatchelCore
import SatchelCrypto
import SatchelDevice
import SatchelHTTP
import SatchelPlatform
import SatchelProcess

/// A new phone, with the settings that ODK Collect reads from a QR code.
package struct PhoneSetup: JSONRepresentable {
  package static let usualEndpoint = "0.0.0.0:8751"

  package let phone: Phone

  private let token: String
  private let project: String

  init(adding name: String, to phones: Phones, project: String, at address: String?) throws {
    let usual = Endpoint(Self.usualEndpoint).map { "http://\($0.reachable)" }
    let address = try address ?? phones.address() ?? usual ?? ""
    guard HTTPClient.accepts(address), address.utf8.count <= 200,
      !address.contains(where: "?#".contains)
    else {
      throw SatchelError.invalid(
        tr("\(address.abridged(to: 200)) is not an address for phones."),
        hint: tr("Give it like http://10.42.0.1:8751."))
    }

    self.project = project
    (phone, token) = try phones.add(name, at: address.withoutEndingSlashes)
  }

  package var serverURL: String { "\(phone.address)/key/\(token)" }

  /// The text in the QR code.
  package var code: String { Base64.encode(Self.deflated(settings.compact)) }

  package var json: JSONValue {
    .record(["name": phone.name, "token": token, "serverUrl": serverURL, "qrText": code])
  }

  /// A phone keeps what it has sent, since only the laptop has it then.
  private var settings: JSONValue {
    .record([
      "general": JSONValue.record([
        "server_url": serverURL, "form_update_mode": "match_exactly",
        "autosend": "wifi_and_cellular",
        "delete_send": false, "metadata_username": phone.name,
      ]),
      "admin": JSONValue.record(["delete_after_send": false]),
      "project": JSONValue.record(["name": project.abridged(to: 60)]),
    ])
  }

  private static func deflated(_ bytes: Bytes) -> Bytes {
    var count = compressBound(UInt(bytes.count))
    var packed = Bytes(repeating: 0, count: Int(count))
    let status = compress2(&packed, &count, bytes, UInt(bytes.count), Z_BEST_COMPRESSION)
    precondition(status == Z_OK, "zlib has no memory")
    return Bytes(packed.prefix(Int(count)))
  }
}
