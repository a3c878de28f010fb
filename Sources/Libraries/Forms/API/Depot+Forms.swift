@_exported import SatchelCore
import SatchelDepot
import SatchelPlatform

extension Depot {
  /// Publishes the form in a file: an XForm, an XLSForm workbook or JSON. Adding the same one again
  /// changes nothing. A workbook needs `python3`, and pyxform in the folder that
  /// `$SATCHEL_PYXFORM` names.
  ///
  /// - Parameters:
  ///   - file: Its path.
  ///   - mediaFolder: Where the lists and pictures are that it names.
  ///   - encoding: What its lists were saved in, as `iconv` names it. By default it is UTF-8.
  /// - Throws: `formInvalid`, with a fault for each row or missing file.
  @discardableResult
  public func addForm(contentsOf file: String, mediaFolder: String? = nil, encoding: String? = nil)
    async throws -> AddedForm
  {
    try await engines.run { engine in
      let files = engine.environment.files
      var form = FormFile(try files.read(Path(file)), named: Path(file).name)
      form.encoding = encoding
      form.entityLists = try engine.forms.listNames()
      if let mediaFolder { form.media = try FormMedia(in: Path(mediaFolder), files) }
      return try form.prepare(engine.environment).publish(in: engine.forms)
    }
  }
}
