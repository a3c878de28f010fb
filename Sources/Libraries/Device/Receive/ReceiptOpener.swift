import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Opens the receipts that are for this device.
struct ReceiptOpener {
  let identity: DeviceIdentity
  let tools: MediaTools

  var inbox: Inbox {
    Inbox(of: .receipt, for: identity.id, identity: identity.keys.pair.identity, tools: tools)
  }

  /// Fails unless this device's depot signed it.
  func header(of file: InboundFile) throws -> ReceiptHeader {
    let enrolment = identity.enrolment
    let manifest = file.container.manifest
    guard manifest.sender == enrolment.depotKey, manifest.depotID == enrolment.depotID,
      case let header = try file.header({ try ReceiptHeader(json: $0.fields) }),
      header.checkpoint.isSigned(by: enrolment.depotKey)
    else {
      throw SatchelError(
        .signatureInvalid,
        tr("It is not a receipt that this device's depot signed for it, so it was not used."),
        hint: tr("Tell the depot, and find out who handled the stick."))
    }
    return header
  }

  /// The same, for a receipt that is about to be applied, which is used whole or not at all.
  func whole(_ file: InboundFile) throws -> (ContainerReader, ReceiptHeader) {
    let header = try header(of: file)
    try file.checkWhole()
    return (file.container, header)
  }
}
