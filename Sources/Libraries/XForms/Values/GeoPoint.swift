import SatchelCore
import SatchelPlatform

/// A place, which ODK writes as `-1.2921 36.8219 1795.0 4.5`.
struct GeoPoint {
  static let keys = PositionSpelling.keys
  /// The radius that ODK takes for the earth, in metres.
  private static let radius = 6_378_100.0

  private let numbers: [JSONNumber?]

  private var latitude: Double { numbers[0]?.double ?? 0 }
  private var longitude: Double { numbers[1]?.double ?? 0 }

  private init?(_ numbers: [JSONNumber?]) {
    self.numbers = numbers + Array(repeating: nil, count: max(0, 4 - numbers.count))
    guard numbers.count <= 4, self.numbers[0] != nil, self.numbers[1] != nil,
      latitude.magnitude <= 90, longitude.magnitude <= 180
    else { return nil }
  }

  init?(text: some StringProtocol) {
    let numbers = text.split(whereSeparator: \.isWhitespace).map { JSONNumber(String($0)) }
    guard !numbers.contains(nil) else { return nil }
    self.init(numbers)
  }

  init?(json: JSONValue) {
    guard Self.keys.allSatisfy({ json[$0] == nil || json[$0]?.number != nil }) else { return nil }
    self.init(Self.keys.map { json[$0]?.number })
  }

  /// The points of a trace or a shape, with `;` between them.
  static func line(in text: String) -> [GeoPoint]? {
    let parts = text.split { $0 == ";" || $0.isNewline }.filter { !$0.trimmed.isEmpty }
    let points = parts.compactMap(GeoPoint.init(text:))
    return points.count == parts.count ? points : nil
  }

  var text: String { numbers.map { ($0?.double ?? 0).javaText }.joined(separator: " ") }

  var json: JSONValue {
    let members = zip(Self.keys, numbers).compactMap { key, number in
      number.map { (key, JSONValue.number($0)) }
    }
    return .object(JSONObject(unique: members))
  }

  /// In metres, along great circles.
  static func length(of line: [GeoPoint]) -> Double {
    zip(line, line.dropFirst()).reduce(0) { sum, pair in
      let (from, to) = (radians(pair.0.latitude), radians(pair.1.latitude))
      let across = Maths.cos(radians(pair.0.longitude - pair.1.longitude))
      let cosine = Maths.sin(from) * Maths.sin(to) + Maths.cos(from) * Maths.cos(to) * across
      return sum + Maths.acos(min(1, cosine)) * radius
    }
  }

  /// In square metres, on a flat map round the first point.
  static func area(of shape: [GeoPoint]) -> Double {
    let flat = shape.map { point in
      (
        x: radians(point.longitude - shape[0].longitude) * Maths.cos(radians(point.latitude)),
        y: radians(point.latitude - shape[0].latitude)
      )
    }
    let twice = zip(flat, flat.dropFirst()).reduce(0) { $0 + $1.0.x * $1.1.y - $1.1.x * $1.0.y }
    return twice.magnitude / 2 * radius * radius
  }

  /// Whether a ray to the east crosses an odd number of the shape's edges.
  func lies(in shape: [GeoPoint]) -> Bool {
    let crossings = zip(shape, shape.dropFirst()).count { from, to in
      guard (from.latitude > latitude) != (to.latitude > latitude) else { return false }
      let share = (latitude - from.latitude) / (to.latitude - from.latitude)
      return longitude < from.longitude + share * (to.longitude - from.longitude)
    }
    return !crossings.isMultiple(of: 2)
  }

  /// Whether a trace or a shape crosses or touches itself, or doubles back. A shape may end where it began.
  static func crossesItself(_ line: [GeoPoint]) -> Bool {
    let places = line.map { (x: $0.longitude, y: $0.latitude) }
    let points = places.indices.filter { $0 == 0 || places[$0] != places[$0 - 1] }.map {
      places[$0]
    }
    guard points.count > 2 else { return false }
    func turn(_ a: Int, _ b: Int, _ c: Int) -> Double {
      (points[b].x - points[a].x) * (points[c].y - points[a].y) - (points[b].y - points[a].y)
        * (points[c].x - points[a].x)
    }
    /// Whether a point lies on the side that starts at `side`.
    func touches(_ point: Int, _ side: Int) -> Bool {
      let (from, to, place) = (points[side], points[side + 1], points[point])
      return turn(side, side + 1, point) == 0
        && (from.x - place.x) * (to.x - place.x) + (from.y - place.y) * (to.y - place.y) <= 0
    }
    let last = points.count - 2
    let isClosed = points[0] == points[last + 1]
    return (0..<last).contains { one in
      (one + 1...last).contains { other in
        // Neighbours share a point, so only their far ends tell.
        if other == one + 1 { return touches(other + 1, one) || touches(one, other) }
        if isClosed, one == 0, other == last { return touches(other, one) || touches(1, other) }
        let crosses =
          turn(one, one + 1, other) * turn(one, one + 1, other + 1) < 0
          && turn(other, other + 1, one) * turn(other, other + 1, one + 1) < 0
        return crosses || touches(other, one) || touches(other + 1, one) || touches(one, other)
          || touches(one + 1, other)
      }
    }
  }

  private static func radians(_ degrees: Double) -> Double { degrees * .pi / 180 }
}
