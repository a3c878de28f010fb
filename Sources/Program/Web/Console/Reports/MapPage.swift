import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelProcess

/// The map of reports and of the plan's open points. Leaflet only draws what is asked for here.
struct MapPage: ConsolePart {
  let screen: ConsoleScreen

  /// The kit brings its own copy of Debian's libjs-leaflet.
  private static let leafletFolder = [
    Installation.shared / "leaflet", Path("/usr/share/javascript/leaflet"),
  ].first(where: LocalFileSystem().exists)

  func map() throws -> Response {
    let query = ListQuery(request)
    let office = try screen.office()
    let whole = MapView(.earth, cellHeight: .max / 2, cellWidth: .max / 2)
    let spots = try office.spots(query.reportFilter(), in: whole)
    func count(isPlanned: Bool) -> Int {
      spots.filter { $0.isPlanned == isPlanned }.reduce(0) { $0 + $1.count }
    }
    let tiles = console.tiles.withLock { $0 }
    let setup = JSONValue.record([
      "spots": query.link("spots"), "boxes": spots.map(\.box),
      "tiles": tiles.map {
        JSONValue.record(["least": $0.zooms.lowerBound, "most": $0.zooms.upperBound])
      },
    ])
    let states = [("", tr("Any but void"))] + ReviewState.allCases.map { ($0.rawValue, $0.title) }
    let fields = query.reportFields(
      first:
        "\(query.formField(try depot.forms.catalog()))\(Parts.select(tr("Review"), name: "review", options: states, chosen: query["review"]))",
      people: try People(at: depot), columns: try office.planColumns(), clearing: "map")
    let map: HTML = """
      <p class="legend"><span><i class="spot"></i> \(count(isPlanned: false).counted("report"))</span>
      <span><i class="spot planned"></i> \(tr("\(count(isPlanned: true), "open point") of the plan"))</span></p>
      <link rel="stylesheet" href="leaflet.css"><script src="leaflet.min.js"></script><div id="map" dir="ltr" data-setup="\(setup)"></div>
      <p><small>\(tiles?.credit ?? "")</small></p>
      """
    let nothing: HTML = """
      <p class="empty">\(tr("Nothing that fits has a position. A report gets one from its form's question for the place, and a point of the plan from the columns lat and lon."))</p>
      """
    let noLeaflet = Parts.notice(
      tr("The map needs Leaflet, which is not on this machine."),
      tr("Ask whoever looks after Satchel to install libjs-leaflet."), kind: "bad")
    let hasLeaflet = Self.leafletFolder != nil
    return try screen.show(
      tr("Map"),
      """
      \(screen.indexNotice(office))<form class="filters" action="map">\(fields)</form>
      \(spots.isEmpty ? nothing : hasLeaflet ? map : noLeaflet)\(screen.offer("background", backgroundPanel(hasTiles: tiles != nil)))
      """)
  }

  /// What lies in the view, gathered so that no two marks cover each other.
  func spots() throws -> Response {
    func millionths(_ name: String) throws -> Int {
      try request.value(name, expecting: tr("a part of the map")) { Int32($0).map(Int.init) } ?? 0
    }
    let box = try MapBox(
      south: millionths("south"), west: millionths("west"), north: millionths("north"),
      east: millionths("east"))
    let view = try MapView(box, cellHeight: millionths("height"), cellWidth: millionths("width"))
    let spots = try screen.office(indexing: false).spots(
      ListQuery(request).reportFilter(), in: view)
    return Response(
      json: .array(
        spots.map {
          .record([
            "planned": $0.isPlanned, "count": $0.count, "lat": $0.latitude, "lon": $0.longitude,
            "box": $0.box,
            "title": $0.isPlanned ? $0.count.counted("open point") : $0.count.counted("report"),
            "html": Self.popup(for: $0).bytes.text,
          ])
        }))
  }

  /// Empty if it has too many to name.
  private static func popup(for spot: MapSpot) -> HTML {
    let reports = spot.reports.map { row -> HTML in
      """
      <p><a href="\(link("report", ["id": row.id]))"><bdi>\(AnswerGrid.title(of: row))</bdi></a> \(Parts.badge(row.review))<br>
      <bdi>\(row.person)</bdi>, \(row.received.readableDay)</p>
      """
    }
    let planned = spot.assignments.map {
      "<p><b><bdi>\($0.title)</bdi></b><br>\(tr("Open, for \($0.person)"))\($0.due.map { tr(", due \($0)") } ?? "")</p>"
        as HTML
    }
    return "\(reports)\(planned)"
  }

  func leaflet() throws -> Response? {
    try Self.leafletFolder.map {
      Assets.response(try depot.environment.files.read($0 / request.page), named: request.page)
    }
  }

  func tile() throws -> Response? {
    guard let zoom = try request.number("z"), let column = try request.number("x"),
      let row = try request.number("y"),
      let bytes = try console.tiles.withLock({ $0 })?.tile(zoom: zoom, column: column, row: row),
      case let type = try MediaType.of(MemorySource(bytes)), type.isViewable
    else { return nil }
    return Response(bytes, type: type.name)
  }

  private var tileFilesOnSticks: [Path] {
    console.sticks.contents().filter { $0.fileExtension == "mbtiles" }
  }

  private func backgroundPanel(hasTiles: Bool) -> HTML {
    let offers = tileFilesOnSticks.map {
      Parts.button(tr("Use \($0.name)"), posting: link("background", ["file": $0]))
    }
    let plain = Parts.button(
      tr("Use a plain background"), posting: "background",
      confirming: tr("Remove the depot's copy of the map?"))
    var damage: HTML = ""
    do { if !hasTiles { _ = try depot.mapBackground.tiles() } } catch {
      damage = Parts.failure(SatchelError(error))
    }
    return """
      <h2>\(tr("Background"))</h2>\(damage)<p>\(tr("The map uses no network. For roads and rivers, plug in a stick with an MBTiles file of PNG or JPEG tiles at its top, as QGIS makes. The depot keeps a copy."))</p>
      <div class="buttons">\(offers)\(if: hasTiles, plain)</div>\(if: request["copying"] != nil, console.job.panel(on: "map"))
      """
  }

  func changeBackground() throws -> Response {
    guard request["file"] != nil else {
      try depot.mapBackground.remove()
      console.tiles.withLock { $0 = nil }
      return screen.go(to: "map", saying: tr("The map has a plain background."))
    }
    let file = try request.offered("file", among: tileFilesOnSticks)
    return try screen.startJob(shownAt: "map?copying=1#job") {
      [console] depot in
      try depot.mapBackground.replace(with: file)
      let tiles = try depot.mapBackground.tiles()
      console.tiles.withLock { $0 = tiles }
      return
        #"\#(Parts.notice(tr("✓ The map is copied."), kind: "good"))<a class="button" href="map">\#(tr("Show it"))</a>"#
    }
  }
}
