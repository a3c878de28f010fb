// swift-tools-version: 6.0
import PackageDescription

/// A C library, with the Debian package that supplies it.
func library(_ name: String, debian package: String, pkgConfig: String? = nil) -> Target {
  .systemLibrary(
    name: name, path: "Sources/C/\(name)", pkgConfig: pkgConfig, providers: [.apt([package])])
}

/// The samples that `satchel demo` carries inside the program.
let demoSamples = [
  "pump.form.json", "assignments.csv", "answers.json", "batch.jsonl", "photos/pump.jpg",
  "photos/plate.jpg", "tank.form.xml",
  "phone/instances/tank_2027-03-04_10-15-00/tank_2027-03-04_10-15-00.xml",
]

/// What the screens send to the browser.
let webAssets = [
  "style.css", "app.js", "common.js", "answers.js", "redraw.js", "photos.js", "previews.js",
  "jobs.js", "console.css", "lists.js", "map.js",
]

/// What an app can depend on. All but the first three are optional parts.
let libraries = [
  "SatchelDevice", "SatchelDepot", "SatchelEvidence", "SatchelTables", "SatchelPhotos",
  "SatchelParity", "SatchelXForms", "SatchelQuestions", "SatchelForms", "SatchelStamps",
  "SatchelSync",
]

let package = Package(
  name: "Satchel",
  products: [
    .executable(name: "satchel", targets: ["satchel"])
  ]  // `make api-check` sees only targets that a product names, and the core has public types too.
    + libraries.map { .library(name: $0, targets: [$0, "SatchelCore"]) },
  targets: [
    library("CArchive", debian: "libarchive-dev"),
    library("CCalendar", debian: "libc6-dev"),
    library("CCrypto", debian: "libssl-dev"),
    library("CCurl", debian: "libcurl4-openssl-dev"),
    library("CISAL", debian: "libisal-dev"),
    library("CLinux", debian: "libc6-dev"),
    library("CMicroHTTPD", debian: "libmicrohttpd-dev"),
    library("CNettle", debian: "nettle-dev"),
    library("CPCRE2", debian: "libpcre2-dev"),
    library("CPQ", debian: "libpq-dev"),
    library("CQREncode", debian: "libqrencode-dev"),
    library("CSodium", debian: "libsodium-dev"),
    library("CSQLite", debian: "libsqlite3-dev"),
    library("CTurboJPEG", debian: "libturbojpeg0-dev"),
    library("CXML2", debian: "libxml2-dev", pkgConfig: "libxml-2.0"),
    library("CZlib", debian: "zlib1g-dev"),

    // The layers. Each imports only from those above it.
    .target(name: "SatchelCore", dependencies: ["CPCRE2", "CCalendar"]),
    .target(name: "SatchelHTML", dependencies: ["SatchelCore"]),
    .target(name: "SatchelPlatform", dependencies: ["SatchelCore", "CLinux"]),
    .target(name: "SatchelCrypto", dependencies: ["SatchelPlatform", "CSodium", "CNettle"]),
    .target(name: "SatchelStorage", dependencies: ["SatchelCrypto", "CSQLite", "CArchive"]),
    .target(name: "SatchelFormat", dependencies: ["SatchelStorage"]),
    .target(name: "SatchelDevice", dependencies: ["SatchelFormat"]),
    .target(
      name: "SatchelEvidence", dependencies: ["SatchelFormat", "SatchelHTML"],
      resources: [.embedInCode("Writing/verify.sh")]),
    .target(name: "SatchelDepot", dependencies: ["SatchelEvidence"]),
    .target(name: "SatchelTables", dependencies: ["SatchelFormat", "SatchelHTML", "CXML2"]),
    .target(name: "SatchelPhotos", dependencies: ["SatchelPlatform", "CTurboJPEG"]),
    .target(name: "SatchelParity", dependencies: ["SatchelFormat", "CISAL"]),
    .target(name: "SatchelXForms", dependencies: ["SatchelTables"]),
    .target(name: "SatchelQuestions", dependencies: ["SatchelXForms", "SatchelDevice"]),
    .target(
      name: "SatchelForms", dependencies: ["SatchelXForms", "SatchelDepot"],
      resources: [.embedInCode("convert.py")]),
    .target(name: "SatchelStamps", dependencies: ["SatchelDepot", "CCrypto"]),
    .target(name: "SatchelHTTP", dependencies: ["SatchelPlatform", "CMicroHTTPD", "CCurl"]),
    .target(name: "SatchelSync", dependencies: ["SatchelHTTP", "SatchelDevice"]),
    .target(name: "SatchelSyncServer", dependencies: ["SatchelSync", "SatchelDepot"]),
    .target(
      name: "SatchelODK",
      dependencies: [
        "SatchelHTTP", "SatchelDevice", "SatchelDepot", "SatchelXForms", "CQREncode", "CZlib",
      ]),
    .target(
      name: "SatchelArchive", dependencies: ["SatchelDepot", "SatchelHTTP", "SatchelTables", "CPQ"]),
    .target(
      name: "SatchelApp",
      dependencies: [
        "SatchelODK", "SatchelPhotos", "SatchelParity", "SatchelStamps", "SatchelArchive",
        "SatchelForms",
      ],
      resources: demoSamples.map { .embedInCode("../../samples/\($0)") }),
    .target(
      name: "SatchelWeb", dependencies: ["SatchelApp", "SatchelSync"],
      resources: webAssets.map { .embedInCode("Assets/\($0)") }),
    .target(name: "SatchelCLI", dependencies: ["SatchelWeb", "SatchelSyncServer"]),
    .executableTarget(name: "satchel", dependencies: ["SatchelCLI"]),

    .target(name: "FuzzTargets", dependencies: ["SatchelWeb"], path: "Tools/Fuzz/Targets"),
    .executableTarget(
      name: "satchel-fuzz", dependencies: ["FuzzTargets"], path: "Tools/Fuzz/Driver"),
    .executableTarget(
      name: "satchel-bench", dependencies: ["SatchelApp"], path: "Tools/Bench/Helper"),

    .testTarget(name: "TestSupport", dependencies: ["SatchelWeb"], path: "Tests/Support"),
    .testTarget(
      name: "UnitTests", dependencies: ["TestSupport", "SatchelCLI"], path: "Tests/Unit"),
    .testTarget(
      name: "EngineTests", dependencies: ["TestSupport", "FuzzTargets", "SatchelQuestions"],
      path: "Tests/Engine"),
    .testTarget(
      name: "EndToEndTests", dependencies: ["TestSupport", "satchel"], path: "Tests/EndToEnd"),
  ]
)

// SwiftPM builds a target again only when one that it names has changed. A layer also compiles
// against the layers behind those, and would crash on a struct that has grown, so it names them all.
var layersBehind: [String: Set<String>] = [:]
for target in package.targets where target.type != .system {
  let named = Set(
    target.dependencies.compactMap { dependency -> String? in
      guard case .byNameItem(let name, _) = dependency else { return nil }
      return layersBehind[name] == nil ? nil : name
    })
  let all = named.reduce(named) { $0.union(layersBehind[$1] ?? []) }
  layersBehind[target.name] = all
  target.dependencies += all.subtracting(named).sorted().map { .byName(name: $0) }
}
