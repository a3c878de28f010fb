// A new setting needs a property with its default, an explanation, a line each in `init(json:)` and
// `json`, and a row in docs/commands.md. Any bounds go in `set`. The depot reads it by
// `db.settings()`, and a device by `db.syncState().settings`. Older devices pass over it.

/// The depot's settings. They reach devices in invites and receipts.
public struct Settings: Equatable, Sendable {
  package var minSupportedAppVersion = AppVersion.lowest
  /// For how many days a device keeps a confirmed report.
  public package(set) var retentionDays = 30
  /// Whether it also waits until a backup of the depot has the report, once there are any.
  public package(set) var retainUntilBackedUp = true
  /// Below this much free disk, a device refuses photos.
  public package(set) var storageFloorBytes = 500_000_000
  /// The room for bundles from devices that wait for approval.
  public package(set) var quarantineBytes = 4 << 30
  /// After this many days of silence, a device is flagged.
  public package(set) var quietDays = 21

  /// Devices with an older Satchel than this, such as `1.1.0`, start no new reports. It is changed
  /// by the key `minSupportedAppVersion`.
  public var oldestSupportedVersion: String { minSupportedAppVersion.description }

  package static var explanations: [String: String] {
    [
      "minSupportedAppVersion": tr("Devices with an older app start no new reports"),
      "retentionDays": tr("Days for which a device keeps a confirmed report"),
      "retainUntilBackedUp": tr("Devices also wait until another disk or a head office holds it"),
      "storageFloorBytes":
        tr("Below this much free disk, a device refuses photos, and the depot large requests"),
      "quarantineBytes": tr("Room for bundles from devices that wait for approval"),
      "quietDays": tr("Days of silence after which a device is flagged"),
    ]
  }

  package init() {}

  /// Changes one setting from text that a person typed.
  package mutating func set(_ key: String, to text: String) throws {
    guard let old = json[key] else {
      let keys = json.object?.keys ?? []
      throw SatchelError.invalid(
        tr("There is no setting \(key).\(key.suggestion(among: keys))"),
        hint: tr("The settings are: \(keys.joined(separator: ", "))."))
    }
    let flags = ["true": true, "on": true, "yes": true, "false": false, "off": false, "no": false]
    let typed =
      old.number != nil
      ? (key.hasSuffix("Bytes") ? Int(byteSize: text) : Int(typed: text))?.json
      : old.bool != nil ? flags[text.matchKey]?.json : nil
    self = try Self(
      json: json.adding(
        .object(JSONObject(unique: [(key, typed ?? .string(text.withPlainDigits))]))))
    guard max(retentionDays, quietDays) <= 36_500 else {
      throw SatchelError.invalid(tr("\(key) must be at most 36500."))
    }
  }
}

extension Settings: JSONConvertible {
  package init(json: JSONValue) throws {
    minSupportedAppVersion = try json.optional("minSupportedAppVersion") ?? minSupportedAppVersion
    retentionDays = try json.optional("retentionDays") ?? retentionDays
    retainUntilBackedUp = try json.optional("retainUntilBackedUp") ?? retainUntilBackedUp
    storageFloorBytes = try json.optional("storageFloorBytes") ?? storageFloorBytes
    quarantineBytes = try json.optional("quarantineBytes") ?? quarantineBytes
    quietDays = try json.optional("quietDays") ?? quietDays
  }

  package var json: JSONValue {
    .record([
      "minSupportedAppVersion": minSupportedAppVersion, "retentionDays": retentionDays,
      "retainUntilBackedUp": retainUntilBackedUp, "storageFloorBytes": storageFloorBytes,
      "quarantineBytes": quarantineBytes, "quietDays": quietDays,
    ])
  }
}
