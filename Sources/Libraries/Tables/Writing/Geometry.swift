import SatchelCore

// Not translated: this is GeoJSON.
enum Geometry {
  /// Nil unless the answer is a point or a list of them. A shape with too few points to have an area is
  /// a line.
  static func json(of answer: JSONValue, isShape: Bool) -> JSONValue? {
    let given = answer.array ?? [answer]
    let points = given.compactMap { Position($0) }
    guard points.count == given.count, let first = points.first, let last = points.last else {
      return nil
    }
    guard points.count > 1 else { return ["type": "Point", "coordinates": coordinates(first)] }

    let ring = coordinates(first) == coordinates(last) ? points : points + [first]
    guard isShape, ring.count > 3 else {
      return ["type": "LineString", "coordinates": .array(points.map(coordinates))]
    }
    let outline = isClockwise(ring) ? ring.reversed() : ring
    // Not translated: this goes into a file.
    return ["type": "Polygon", "coordinates": [.array(outline.map(coordinates))]]
  }

  private static func coordinates(_ point: Position) -> JSONValue {
    [.number(point.longitude), .number(point.latitude)]
  }

  /// RFC 7946 has an area to the left of its outline, and some readers take the rest of the earth otherwise.
  private static func isClockwise(_ ring: [Position]) -> Bool {
    let twiceArea = zip(ring, ring.dropFirst()).reduce(0.0) { sum, side in
      sum + (side.1.longitude.double - side.0.longitude.double)
        * (side.1.latitude.double + side.0.latitude.double)
    }
    return twiceArea > 0
  }
}
