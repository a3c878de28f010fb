import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Opens the receipts that are for this device.
struct ReceiptOpener {
  let identity: DeviceIdentity
  let pin: DepotPin
  let tools: MediaTools

  var inbox: Inbox {
    Inbox(of: .receipt, for: identity.id, identities: identity.keys.pair.identities, tools: tools)
  }

  /// Fails unless this device's depot signed it. New keys are taken even from a receipt that is
  /// never applied.
  func header(of file: InboundFile) throws -> ReceiptHeader {
    guard let told = DepotKeys(toldIn: file.container.manifest),
      told.id == identity.enrolment.depotID,
      case let header = try file.header({ try ReceiptHeader(json: $0.fields) }),
      header.checkpoint.isSigned(by: told.signingKey)
    else {
      throw SatchelError(
        .signatureInvalid,
        tr("It is not a receipt that this device's depot signed for it, so it was not used."),
        hint: tr("Tell the depot, and find out who handled the stick."))
    }
    try pin.follow(told)
    return header
  }

  /// The same, for a receipt that is about to be applied, which is used whole or not at all.
  func whole(_ file: InboundFile) throws -> (ContainerReader, ReceiptHeader) {
    let header = try header(of: file)
    try file.checkWhole()
    return (file.container, header)
  }
}
