import SatchelCore

/// A part of the earth, in millionths of a degree.
package struct MapBox: Sendable, JSONRepresentable {
  package static let earth = Self(
    south: -90_000_000, west: -180_000_000, north: 90_000_000, east: 180_000_000)

  package let south: Int
  package let west: Int
  package let north: Int
  package let east: Int

  package init(south: Int, west: Int, north: Int, east: Int) {
    self.south = south
    self.west = west
    self.north = north
    self.east = east
  }

  package var json: JSONValue { [south, west, north, east].json }
}

/// What a map shows, and the squares within which it draws points as one.
package struct MapView: Sendable {
  private static let mostCells = 100

  let box: MapBox
  let cellHeight: Int
  let cellWidth: Int

  /// However small the squares that are asked for, no view has more than 100 across.
  package init(_ box: MapBox, cellHeight: Int, cellWidth: Int) {
    self.box = box
    self.cellHeight = max(1, cellHeight, (box.north - box.south) / Self.mostCells)
    self.cellWidth = max(1, cellWidth, (box.east - box.west) / Self.mostCells)
  }
}

/// The reports, or the open assignments, in one square of a map.
package struct MapSpot: Sendable {
  package struct Planned: Sendable {
    package let title: String
    package let person: String
    package let due: CalendarDay?
  }

  static let mostNamed = 8

  package let isPlanned: Bool
  package let count: Int
  package let latitude: Int
  package let longitude: Int
  package let box: MapBox
  /// Empty unless there are only a few.
  package let reports: [AnswerTable.Row]
  package let assignments: [Planned]
}
