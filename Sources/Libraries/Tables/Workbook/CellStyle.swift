import SatchelCore

/// How a cell of an exported workbook is shown.
struct CellStyle {
  static let text = Self(number: 1)
  static let heading = Self(number: 2)
  static let link = Self(number: 3)
  static let day = Self(number: 4)
  static let timeOfDay = Self(number: 5)

  private static let firstZone = 6
  /// A cell has no time zone, so a time has its own clock's reading, and its format says which zone that is.
  private static let zones = Array(stride(from: -12 * 60, through: 14 * 60, by: 15))

  /// Its place in `sheet`.
  let number: Int

  /// The workbook's part for styles.
  static var sheet: String {
    let (textFormat, firstOwnFormat) = (49, 164)
    let day = #"yyyy\-mm\-dd"#
    // Not translated: this goes into a file.
    let codes =
      [day, "hh:mm:ss"] + zones.map { #"\#(day)\ hh:mm:ss\ &quot;\#(name(ofZone: $0))&quot;"# }
    let formats = zip(firstOwnFormat..., codes).map {
      #"<numFmt numFmtId="\#($0)" formatCode="\#($1)"/>"#
    }
    let styles =
      [(0, 0), (textFormat, 0), (textFormat, 1), (textFormat, 2)]
      + codes.indices.map { (firstOwnFormat + $0, 0) }
    let cells = styles.map { format, font in
      #"<xf numFmtId="\#(format)" fontId="\#(font)" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>"#
    }
    return """
      <styleSheet xmlns="\(WorkbookWriter.mainSpace)"><numFmts count="\(formats.count)">\(formats.joined())</numFmts>\
      <fonts count="3"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font>\
      <font><u/><sz val="11"/><color rgb="FF0645AD"/><name val="Calibri"/></font></fonts>\
      <fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>\
      <borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>\
      <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>\
      <cellXfs count="\(cells.count)">\(cells.joined())</cellXfs>\
      <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>
      """
  }

  private static func name(ofZone minutes: Int) -> String {
    minutes == 0
      ? "UTC"
      : String(LocalTime(Timestamp(milliseconds: 0), offsetMinutes: minutes).description.suffix(6))
  }
}

extension CellStyle {
  /// Nil for an offset that no country has.
  init?(timeInZone offsetMinutes: Int) {
    guard let position = Self.zones.firstIndex(of: offsetMinutes) else { return nil }
    number = Self.firstZone + position
  }
}
