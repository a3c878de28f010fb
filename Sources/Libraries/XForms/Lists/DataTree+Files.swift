import SatchelCore
import SatchelTables

/// The three kinds of file that hold a list. Each becomes `root/item/COLUMN`.
extension DataTree {
  static func empty() throws -> DataTree {
    var builder = DataTreeBuilder()
    return try builder.finish()
  }

  static func holding(_ root: XMLElement) throws -> DataTree {
    var builder = DataTreeBuilder()
    try builder.add(root)
    return try builder.finish()
  }

  static func reading(_ file: Bytes, named name: String) throws -> DataTree {
    switch name.lowercased().split(separator: ".").last {
    case "xml": try holding(XMLElement(parsing: file))
    case "geojson": try features(in: JSONValue(parsing: StoredText.read(file)))
    default: try table(in: file)
    }
  }

  private static func table(in file: Bytes) throws -> DataTree {
    var builder = DataTreeBuilder()
    try builder.open("root")
    builder.isTable = true
    let item = builder.number(for: "item")
    var columns: [Int32]?
    var rowCount = 0
    try DelimitedText.forEachRow(inList: StoredText.read(file)) { cells in
      guard let columns else {
        columns = cells.map { builder.number(for: $0) }
        return
      }
      rowCount += 1
      try Limit.listRows.check(rowCount)
      try builder.open(item)
      for (column, cell) in zip(columns, cells) where !cell.isEmpty {
        try builder.open(column, text: cell)
        builder.close()
      }
      builder.close()
    }
    return try builder.finish()
  }

  private static func features(in collection: JSONValue) throws -> DataTree {
    let features: [JSONValue] = try collection.get("features")
    try Limit.listRows.check(features.count)
    var builder = DataTreeBuilder()
    try builder.open("root")
    for feature in features {
      var properties = feature["properties"]?.object ?? JSONObject()
      if !isShapeThatCollectOpens(feature) { builder.hasShapesThatCollectRefuses = true }
      properties["id"] = feature["id"] ?? properties["id"]
      properties["geometry"] = try feature["geometry"]?["coordinates"].map { try line($0).json }
      try builder.open("item")
      for (name, value) in properties.members where !value.isNull {
        try builder.add(name, text: value.string ?? value.description)
      }
      builder.close()
    }
    return try builder.finish()
  }

  static func shapesThatCollectRefuses(in file: Bytes, named name: String) throws -> [FieldFault] {
    guard name.lowercased().hasSuffix(".geojson") else { return [] }
    let features: [JSONValue] = try JSONValue(parsing: StoredText.read(file)).get("features")
    return features.enumerated().filter { !isShapeThatCollectOpens($1) }.map { index, feature in
      let kind = feature["geometry"]?["type"]?.string ?? "null"
      return FieldFault(
        tr("\(name), feature \(index + 1)"),
        tr("Its geometry is \(kind). Collect takes only a Point, a LineString or a Polygon."))
    }
  }

  private static func isShapeThatCollectOpens(_ feature: JSONValue) -> Bool {
    // Not translated: these are GeoJSON's names.
    ["Point", "LineString", "Polygon"].contains(feature["geometry"]?["type"]?.string)
  }

  /// A point, a line, or the outer ring of a polygon. GeoJSON puts the longitude first.
  private static func line(_ coordinates: JSONValue) throws -> String {
    let items = try [JSONValue](json: coordinates)
    if items.count >= 2, items[0].number != nil { return "\(items[1]) \(items[0]) 0 0" }
    if let ring = items.first, ring.depth > 1 { return try line(ring) }
    return try items.map(line).joined(separator: "; ")
  }
}
