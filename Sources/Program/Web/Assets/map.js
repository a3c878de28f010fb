// Draws the map with Leaflet. The depot says what lies in each view, in millionths of a degree.
import { all, post, showFailure, withQuery, words } from "./common.js";

/** @typedef {[south: number, west: number, north: number, east: number]} Box */
/** @typedef {{planned: boolean, count: number, lat: number, lon: number, box: Box, title: string, html: string}} Spot */
/** @typedef {{spots: string, boxes: Box[], tiles: {least: number, most: number} | null}} Setup */

/** Only the map's page loads it. Debian has no types for it. */
const leaflet = /** @type {any} */ (window).L;
const pixelsBetweenSpots = 56;
const deepestZoom = 19;

/** @type {(box: Box) => number[][]} */
const cornersOf = ([south, west, north, east]) => [[south / 1e6, west / 1e6], [north / 1e6, east / 1e6]];

/** @type {(map: any, spot: Spot) => any} */
function markerFor(map, spot) {
  // A report and an open point at one place lie side by side.
  const icon = leaflet.divIcon({
    className: spot.planned ? "spot planned" : "spot",
    html: spot.count > 1 ? String(spot.count) : "",
    iconSize: spot.count > 1 ? [34, 26] : [18, 18],
    iconAnchor: spot.count > 1 ? [17, spot.planned ? 2 : 24] : [9, spot.planned ? 5 : 13],
  });
  const marker = leaflet.marker([spot.lat / 1e6, spot.lon / 1e6], { icon, title: spot.title });
  if (spot.html) {
    // The popup belongs to the map, since the marks are drawn anew when it moves into view.
    marker.on("click keypress", () => leaflet.popup({ maxHeight: 280, maxWidth: 240 }).setLatLng(marker.getLatLng()).setContent(spot.html).openOn(map));
  } else {
    marker.on("click keypress", () => map.fitBounds(cornersOf(spot.box), { padding: [40, 40] }));
  }
  return marker;
}

/** @type {(map: any) => URLSearchParams} */
function viewOf(map) {
  const [bounds, size] = [map.getBounds(), map.getSize()];
  const millionths = (/** @type {number} */ degrees) => String(Math.round(Math.max(-360, Math.min(360, degrees)) * 1e6));
  return new URLSearchParams({
    south: millionths(bounds.getSouth()),
    west: millionths(bounds.getWest()),
    north: millionths(bounds.getNorth()),
    east: millionths(bounds.getEast()),
    height: millionths(((bounds.getNorth() - bounds.getSouth()) * pixelsBetweenSpots) / size.y),
    width: millionths(((bounds.getEast() - bounds.getWest()) * pixelsBetweenSpots) / size.x),
  });
}

/** @type {(element: HTMLElement) => void} */
function setUpMap(element) {
  /** @type {Setup} */
  const { spots, boxes, tiles } = JSON.parse(element.dataset.setup || "");
  const map = leaflet.map(element, { maxZoom: deepestZoom, zoomSnap: 0.5, attributionControl: false, zoomControl: false, maxBounds: [[-90, -180], [90, 180]] });
  leaflet.control.zoom({ zoomInTitle: words.zoomIn, zoomOutTitle: words.zoomOut }).addTo(map);
  leaflet.control.scale({ imperial: false }).addTo(map);
  if (tiles) {
    // Far above its first level, a view would need thousands of its tiles.
    const zooms = { minZoom: tiles.least - 2, maxZoom: deepestZoom, minNativeZoom: tiles.least, maxNativeZoom: tiles.most };
    leaflet.tileLayer("tile?z={z}&x={x}&y={y}", { ...zooms, noWrap: true }).addTo(map);
  }
  const marks = leaflet.layerGroup().addTo(map);
  let newest = 0;
  const draw = async () => {
    const turn = ++newest;
    /** @type {Spot[]} */
    const found = await post(withQuery(spots, viewOf(map)));
    if (turn !== newest) return;
    marks.clearLayers();
    for (const spot of found) marks.addLayer(markerFor(map, spot));
  };
  map.on("moveend", () => draw().catch(showFailure));
  map.fitBounds(boxes.flatMap(cornersOf), { padding: [30, 30], maxZoom: 16 });
}

all("#map").forEach(setUpMap);
