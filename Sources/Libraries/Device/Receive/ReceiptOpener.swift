import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Opens the receipts that are for this device.
struct ReceiptOpener {
  let identity: DeviceIdentity
  let tools: MediaTools

  /// Fails unless this device's depot signed it for this device.
  func open(_ path: Path, content: (any SharedSource)? = nil, whole: Bool) throws -> (
    ContainerReader, ReceiptHeader
  ) {
    let file = try InboundFile(
      path, content: content, key: .identity(identity.keys.pair.identity), tools: tools)
    let enrolment = identity.enrolment
    let manifest = file.container.manifest
    guard manifest.sender == enrolment.depotKey, manifest.kind == .receipt,
      manifest.depotID == enrolment.depotID, manifest.addressee == identity.id.description,
      case let header = try ReceiptHeader(json: manifest.fields),
      header.checkpoint.isSigned(by: enrolment.depotKey)
    else {
      throw SatchelError(
        .signatureInvalid,
        tr("It is not a receipt that this device's depot signed for it, so it was not used."),
        hint: tr("Tell the depot, and find out who handled the stick."))
    }
    if whole { try file.checkWhole() }
    return (file.container, header)
  }
}
