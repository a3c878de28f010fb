import SatchelFormat
import SatchelTables

/// Every kind of table that the program writes, by the name that a person gives it.
package enum TableKind: String, CaseIterable, Sendable {
  case csv, xlsx, jsonl, geojson, odk, dta, sav

  package var writer: any TableWriter {
    switch self {
    case .csv: ExportFormat.csv
    case .xlsx: ExportFormat.xlsx
    case .jsonl: ExportFormat.jsonl
    case .geojson: ExportFormat.geojson
    case .odk: CentralZip()
    case .dta: StatisticsFiles(package: .stata)
    case .sav: StatisticsFiles(package: .spss)
    }
  }

  package var fileExtension: String { self == .odk ? "zip" : rawValue }

  /// Whether its repeats are always files of their own.
  package var splitsRepeats: Bool { self == .dta || self == .sav }
}
