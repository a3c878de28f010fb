@_exported import struct SatchelFormat.TableFormat

extension TableFormat {
  /// RFC 4180 in UTF-8, with a byte order mark and with formulas defused.
  public static let csv = Self(ExportFormat.csv)
  /// A workbook with typed cells, and a sheet for each list of objects.
  public static let xlsx = Self(ExportFormat.xlsx)
  /// One object for each report, with its answers exactly as they were given.
  public static let jsonLines = Self(ExportFormat.jsonl)
  /// A feature for each report, from the form's `location` or else its first point, line or shape.
  public static let geoJSON = Self(ExportFormat.geojson)
}
