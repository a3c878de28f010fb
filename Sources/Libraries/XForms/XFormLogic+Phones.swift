import SatchelCore
import SatchelPlatform
import SatchelTables

/// What a phone is given of a form. It is worked out each time, so that it holds for forms that an
/// earlier release published too.
extension XFormLogic {
  package var phoneObstacles: [String] {
    xform.phoneObstacles
      + lists.names.sorted().flatMap { name in
        (try? obstacles(inList: name)) ?? [forTheRecord { tr("Its list \(name) cannot be read.") }]
      }
  }

  package func forPhones(_ file: Bytes, named name: String) throws -> Bytes {
    switch Path(name).fileExtension {
    case "csv": try table(file, named: name)
    case "geojson": try StoredText.read(file)
    // JavaRosa refuses a byte order mark.
    case "xml": file.withoutByteOrderMark
    default: file
    }
  }

  private func table(_ file: Bytes, named name: String) throws -> Bytes {
    var text = Bytes()
    var kept: [Int]?
    try DelimitedText.forEachRow(inList: StoredText.read(file)) { cells in
      let columns = kept ?? columnsForPhones(cells, ofList: name).joined().sorted()
      kept = columns
      text += ListText.line(columns.map { $0 < cells.count ? cells[$0] : "" })
    }
    return text
  }

  /// The columns by the name that Collect gives them. Of those that it could not tell apart, a phone
  /// gets only what the form names, or else the first.
  private func columnsForPhones(_ headings: [String], ofList name: String) -> [[Int]] {
    let named = Set(xform.columns(ofList: name))
    let firsts = headings.indices.filter {
      !headings[$0].isEmpty && headings.firstIndex(of: headings[$0]) == $0
    }
    guard xform.listUses.makesCollectImport else { return firsts.map { [$0] } }
    return Dictionary(grouping: firsts) { ListText.collectsName(for: headings[$0]) }.values.map {
      alike in
      let wanted = alike.filter { named.contains(headings[$0]) }
      return wanted.isEmpty ? [alike[0]] : wanted
    }
  }

  private func obstacles(inList name: String) throws -> [String] {
    if Path(name).fileExtension == "geojson", try lists.tree(name).hasShapesThatCollectRefuses {
      return [forTheRecord { tr("Its list \(name) has shapes that Collect does not open.") }]
    }
    guard xform.listUses.makesCollectImport, Path(name).fileExtension == "csv" else { return [] }
    // Two spellings in the form that mean one column are no clash.
    let alike = Dictionary(grouping: xform.columns(ofList: name), by: ListText.collectsName).values
      .filter { $0.count > 1 }
    let clashes = try alike.map { try $0.filter(lists.tree(name).columnNames.contains) }.filter {
      $0.count > 1
    }
    return clashes.map { columns in
      forTheRecord {
        tr(
          "Collect cannot tell these columns of \(name) apart: \(columns.joined(separator: ", ")).")
      }
    }.sorted()
  }
}
