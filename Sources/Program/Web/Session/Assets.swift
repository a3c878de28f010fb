import SatchelApp
import SatchelCore

/// The scripts and styles that are built into the program. Package.swift lists them too.
enum Assets {
  private static let files = [
    "style.css": PackageResources.style_css, "console.css": PackageResources.console_css,
    "app.js": PackageResources.app_js, "common.js": PackageResources.common_js,
    "answers.js": PackageResources.answers_js, "redraw.js": PackageResources.redraw_js,
    "photos.js": PackageResources.photos_js, "previews.js": PackageResources.previews_js,
    "jobs.js": PackageResources.jobs_js, "lists.js": PackageResources.lists_js,
    "map.js": PackageResources.map_js, "idle.js": PackageResources.idle_js,
    "corrections.js": PackageResources.corrections_js,
  ]

  static func response(for name: String) -> Response? {
    files[name].map { response($0, named: name) }
  }

  static func response(_ bytes: Bytes, named name: String) -> Response {
    Response(bytes, type: "text/\(name.hasSuffix(".css") ? "css" : "javascript"); charset=utf-8")
  }
}
