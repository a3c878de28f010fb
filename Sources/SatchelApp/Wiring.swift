import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelParity
import SatchelPhotos
import SatchelStorage
import SatchelTables

extension DeviceEngine {
  /// With the optional parts plugged in.
  package func fullyEquipped() -> DeviceEngine {
    (parity, shrinker) = (Parity(), JPEGShrinker())
    return self
  }
}

extension DepotEngine {
  /// With the optional parts plugged in.
  package func fullyEquipped() -> DepotEngine {
    parity = Parity()
    return self
  }
}

extension DepotEngine {
  /// Publishes a form from JSON or from an XLSForm workbook.
  package func addForm(
    saved bytes: Bytes, fileName: String, skippingUnsupported: Bool, isDryRun: Bool
  ) throws -> (form: Form, isNew: Bool, warnings: [Warning]) {
    let stem = String(fileName.prefix { $0 != "." })
    let converted =
      XLSForm.recognises(bytes)
      ? try XLSForm(bytes, name: stem, skippingUnsupported: skippingUnsupported) : nil
    let added = try addForm(converted?.json.pretty ?? bytes, isDryRun: isDryRun)
    return (added.form, added.isNew, (converted?.warnings ?? []) + added.warnings)
  }
}

extension MediaTools {
  /// For a courier, who has no store.
  package init(_ environment: Environment, scratchFolder: Path) {
    self.init(environment, parity: Parity(), scratchFolder: scratchFolder)
  }
}
