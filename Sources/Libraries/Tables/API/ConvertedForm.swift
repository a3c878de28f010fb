import SatchelCore
import SatchelPlatform

/// An XLSForm workbook, as ODK and KoboToolbox use, made into an ordinary form.
public struct ConvertedForm: Sendable {
  /// The form's JSON text, ready to be published.
  public let definition: String
  /// All that was in the workbook and was not used, by sheet and row.
  public let warnings: [Warning]

  /// Converts the workbook at a path.
  ///
  /// - Throws: `formInvalid` if it has parts that would change the answers and cannot be converted,
  ///   unless `skippingUnsupported` leaves those out.
  public init(contentsOf file: String, skippingUnsupported: Bool = false) async throws {
    (definition, warnings) = try await runBlocking {
      let form = try XLSForm(
        $0.files.read(Path(file)), fileName: Path(file).name,
        skippingUnsupported: skippingUnsupported)
      return (form.json.pretty.text, form.warnings)
    }
  }
}
