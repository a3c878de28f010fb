/// A place on the map, in degrees as they were written.
package struct Position: Sendable {
  package let latitude: JSONNumber
  package let longitude: JSONNumber

  /// Nil unless it has both coordinates, and they are on the earth.
  package init?(_ json: JSONValue?) {
    func degrees(_ names: [String], upTo limit: Int) -> JSONNumber? {
      names.lazy.compactMap { json?[$0]?.number }.first(
        where: (JSONNumber(-limit)...JSONNumber(limit)).contains)
    }
    guard let latitude = degrees(["lat", "latitude"], upTo: 90),
      let longitude = degrees(["lon", "lng", "longitude"], upTo: 180)
    else { return nil }
    self.latitude = latitude
    self.longitude = longitude
  }
}

extension Assignment {
  /// From two columns such as `lat` and `lon`, or from one such as `position`.
  package var position: Position? {
    var found = JSONObject()
    for (column, cell) in details.members {
      guard let text = cell.string else { continue }
      if let axis = Coordinate.Axis(key: column) {
        found[axis == .latitude ? "lat" : "lon"] = Coordinate(text, on: axis).map {
          .number($0.degrees)
        }
      } else if Self.positionColumns.contains(column.folded),
        let whole = Position(PositionSpelling.position(text)?.json)
      {
        return whole
      }
    }
    return Position(found.json)
  }

  /// Such a column is for the map. Nobody would filter or count by it. A `location` is often a place's name.
  package static func isPosition(column: String) -> Bool {
    Coordinate.Axis(key: column) != nil
      || (positionColumns.contains(column.folded) && column.folded != "location")
  }

  private static let positionColumns: Set = [
    "position", "location", "gps", "geopoint", "geometry", "coordinates",
  ]
}
