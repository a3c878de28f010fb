import SatchelCore
import SatchelPlatform
import SatchelProcess

/// Converts workbooks with pyxform, as ODK Central and KoboToolbox do.
struct Pyxform {
  struct Conversion {
    let xform: Bytes
    /// The sheet `external_choices`, as CSV.
    let itemsets: Bytes?
    let warnings: [FieldFault]
    /// The row of each question, by its name.
    fileprivate let rows: JSONValue

    /// Something said of a question, led by its sheet and row.
    func placed(_ fault: FieldFault) -> FieldFault {
      guard let name = fault.field.split(separator: ".").last, let row = rows[String(name)] else {
        return fault
      }
      return FieldFault(tr("sheet survey, row \(row) (\(name))"), fault.reason)
    }
  }

  let environment: Environment

  /// - Parameter fallbackID: The form's ID if its settings give none.
  func convert(_ workbook: Bytes, isOldFormat: Bool, fallbackID: String) throws -> Conversion {
    try environment.report(ProgressEvent(tr("Converting the workbook")))
    let arguments = [
      "python3", "-I", "-B", "-c", PackageResources.convert_py.text,
      Installation.pyxform.description, fallbackID,
      isOldFormat ? ".xls" : ".xlsx",
    ]
    let ending: ChildProcess.Ending
    do {
      ending = try ChildProcess.run(
        arguments, input: workbook, within: .conversionSeconds, environment)
    } catch let error as SatchelError where error.code == .notFound { throw Self.unavailable }
    guard ending.isSuccess else {
      let lastWords =
        ending.errors.text.split(separator: "\n").last.map(String.init) ?? tr("It was ended.")
      throw SatchelError(
        .formInvalid,
        tr("pyxform stopped before it had converted the workbook: \(lastWords.abridged(to: 300))"),
        hint: tr("Check that python3 is 3.10 or newer, or add the form as an XForm (.xml)."))
    }
    let result = try JSONValue(parsing: ending.output)
    guard result["unavailable"] == nil else { throw Self.unavailable }
    if let fault: FieldFault = try result.optional("error") { throw Self.refusal([fault]) }
    return try Conversion(
      xform: Bytes(result.get("xform") as String),
      itemsets: result["itemsets"]?.string.map { Bytes($0) },
      warnings: result.get("warnings"), rows: result.get("rows"))
  }

  static func refusal(_ faults: [FieldFault]) -> SatchelError {
    SatchelError(
      .formInvalid, tr("The XLSForm cannot be converted as it is, so nothing was added."),
      hint: tr("Correct that in the workbook, and add it again."), faults: faults)
  }

  private static var unavailable: SatchelError {
    SatchelError(
      .formInvalid, tr("This machine has no pyxform, or no python3 of 3.10 or newer to run it."),
      hint: tr("Install python3, or add the form as an XForm (.xml)."))
  }
}
