import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelParity
import SatchelPhotos
import SatchelPlatform
import SatchelTables

extension [Capability] {
  package static var all: Self { [.parity, .photoShrinking] }
}

extension Forms {
  /// Publishes a form from JSON or from an XLSForm workbook.
  package func add(
    saved bytes: Bytes, fileName: String, skippingUnsupported: Bool, isDryRun: Bool
  ) throws -> AddedForm {

    let converted =
      XLSForm.recognises(bytes)
      ? try XLSForm(bytes, fileName: fileName, skippingUnsupported: skippingUnsupported) : nil
    var added = try add(converted?.json.pretty ?? bytes, isDryRun: isDryRun)
    added.warnings = (converted?.warnings ?? []) + added.warnings
    return added
  }
}

extension MediaTools {
  /// For a courier, who has no store.
  package init(_ environment: Environment, scratchFolder: Path) {
    self.init(environment, parity: Parity(), scratchFolder: scratchFolder)
  }
}
