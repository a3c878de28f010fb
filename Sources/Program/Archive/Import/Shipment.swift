import SatchelCore
import SatchelCrypto
import SatchelFormat

/// A shipment on a stick, addressed to this archive and signed by the depot that it names. Whether
/// that depot is trusted is for the caller to say.
struct Shipment {
  let header: ShipmentHeader
  /// As it tells them.
  let keys: DepotKeys
  let contents: LedgerFile

  var file: InboundFile { contents.file }
  var positions: Range<Int> { header.start.length..<header.checkpoint.checkpoint.length }

  init(_ file: InboundFile) throws {
    header = try file.header { try ShipmentHeader(json: $0.fields) }
    let end = header.checkpoint
    guard let keys = DepotKeys(toldIn: file.container.manifest), end.depotID == keys.id,
      end.isSigned(by: keys.signingKey), header.start.length <= end.checkpoint.length
    else { throw SatchelError.altered("Its checkpoint is not its sender's.") }
    self.keys = keys
    contents = try LedgerFile(file, from: header.start, to: end.checkpoint)
  }
}
