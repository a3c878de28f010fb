// swift-tools-version: 6.0
import PackageDescription

// A target names every target below it, and not only the nearest. SwiftPM builds a target again
// only when one that it names has changed, and a stale one crashes on a struct that has grown.
let base = ["SatchelCore", "SatchelPlatform", "SatchelCrypto", "SatchelStorage", "SatchelFormat"]
let device = base + ["SatchelDevice"]
let depot = base + ["SatchelEvidence", "SatchelDepot"]
let xforms = base + ["SatchelTables", "SatchelXForms"]

/// What an app can depend on. All but the first three are optional parts.
let libraries = [
  "SatchelDevice", "SatchelDepot", "SatchelEvidence", "SatchelTables", "SatchelPhotos",
  "SatchelParity", "SatchelXForms", "SatchelQuestions", "SatchelForms", "SatchelStamps",
  "SatchelSync",
]
let belowApp = base + libraries + ["SatchelHTTP", "SatchelProcess", "SatchelArchive"]
let belowCLI = belowApp + ["SatchelApp", "SatchelWeb"]
let program = belowCLI + ["SatchelCLI"]

/// The samples that `satchel demo` carries inside the program.
let demoSamples = [
  "pump.form.json", "assignments.csv", "answers.json", "batch.jsonl", "photos/pump.jpg",
  "photos/plate.jpg", "tank.form.xml", "new-well.form.xml", "well-visit.form.xml",
  "phone/instances/tank_2027-03-04_10-15-00/tank_2027-03-04_10-15-00.xml",
]

/// What the screens send to the browser.
let webAssets = [
  "style.css", "app.js", "common.js", "answers.js", "redraw.js", "photos.js", "previews.js",
  "jobs.js", "console.css", "lists.js", "map.js", "idle.js", "corrections.js",
]

/// The checks take a tenth of the time of a form's rules. A debug build keeps them.
let uncheckedExclusivity = SwiftSetting.unsafeFlags(
  ["-enforce-exclusivity=unchecked"], .when(configuration: .release))

// Swift 6.0 crashes as it inlines other targets' code into the tests.
#if compiler(<6.1)
  let testSettings = [SwiftSetting.unsafeFlags(["-Onone"])]
#else
  let testSettings: [SwiftSetting] = []
#endif

let package = Package(
  name: "Satchel",
  products: [.executable(name: "satchel", targets: ["satchel"])]
    + libraries.map { .library(name: $0, targets: [$0]) },
  targets: [
    target("Base/Core", uses: ["CPCRE2", "CCalendar"]),
    target("Base/Platform", uses: ["SatchelCore", "CLinux"]),
    target("Base/Crypto", uses: ["SatchelCore", "SatchelPlatform", "CSodium", "CNettle"]),
    target(
      "Base/Storage",
      uses: ["SatchelCore", "SatchelPlatform", "SatchelCrypto", "CSQLite", "CArchive"]),
    target(
      "Base/Format", uses: ["SatchelCore", "SatchelPlatform", "SatchelCrypto", "SatchelStorage"]),
    target("Base/HTTP", uses: ["SatchelCore", "SatchelPlatform", "CCurl"]),
    target("Base/Process", uses: ["SatchelCore", "SatchelPlatform", "CLinux"]),

    target("Libraries/Device", uses: base),
    target("Libraries/Evidence", uses: base, embeds: ["Writing/verify.sh"]),
    target("Libraries/Depot", uses: base + ["SatchelEvidence"]),
    target("Libraries/Tables", uses: base + ["CXML2"]),
    target("Libraries/XForms", uses: base + ["SatchelTables"], settings: [uncheckedExclusivity]),
    target("Libraries/Questions", uses: device + xforms),
    target("Libraries/Forms", uses: depot + xforms + ["SatchelProcess"], embeds: ["convert.py"]),
    target("Libraries/Sync", uses: device + ["SatchelHTTP"]),
    target("Libraries/Stamps", uses: depot + ["CCrypto"]),
    target("Libraries/Parity", uses: base + ["CISAL"]),
    target("Libraries/Photos", uses: ["SatchelCore", "SatchelPlatform", "CTurboJPEG"]),

    target("Program/Archive", uses: depot + ["SatchelTables", "SatchelHTTP", "CPQ"]),
    target(
      "Program/App",
      uses: belowApp + ["CCrypto", "CMicroHTTPD", "CQREncode", "CReadStat", "CZlib"],
      embeds: demoSamples.map { "../../../samples/\($0)" }),
    target(
      "Program/Web", uses: belowApp + ["SatchelApp"], embeds: webAssets.map { "Assets/\($0)" }),
    target("Program/CLI", uses: belowCLI),
    .executableTarget(
      name: "satchel", dependencies: named(program), path: "Sources/Program/satchel"),

    .target(name: "FuzzTargets", dependencies: named(belowCLI), path: "Tools/Fuzz/Targets"),
    .executableTarget(
      name: "satchel-fuzz", dependencies: named(belowCLI + ["FuzzTargets"]),
      path: "Tools/Fuzz/Driver"),
    .executableTarget(
      name: "satchel-bench", dependencies: named(belowApp + ["SatchelApp"]),
      path: "Tools/Bench/Helper"),

    .testTarget(
      name: "TestSupport", dependencies: named(belowCLI), path: "Tests/Support",
      swiftSettings: testSettings),
    tests("Unit", of: program),
    tests("Engine", of: belowCLI + ["FuzzTargets"]),
    tests("EndToEnd", of: program + ["satchel"]),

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
    library("CReadStat", debian: "libreadstat-dev"),
    library("CSodium", debian: "libsodium-dev"),
    library("CSQLite", debian: "libsqlite3-dev"),
    library("CTurboJPEG", debian: "libturbojpeg0-dev"),
    library("CXML2", debian: "libxml2-dev", pkgConfig: "libxml-2.0"),
    library("CZlib", debian: "zlib1g-dev"),
  ]
)

/// The target in a folder of `Sources`. `Base/Core` is `SatchelCore`.
func target(
  _ folder: String, uses names: [String], embeds files: [String] = [],
  settings: [SwiftSetting]? = nil
) -> Target {
  .target(
    name: "Satchel" + folder.split(separator: "/")[1], dependencies: named(names),
    path: "Sources/\(folder)", resources: files.isEmpty ? nil : files.map(Resource.embedInCode),
    swiftSettings: settings)
}

func tests(_ folder: String, of names: [String]) -> Target {
  .testTarget(
    name: folder + "Tests", dependencies: named(names + ["TestSupport"]), path: "Tests/\(folder)",
    swiftSettings: testSettings)
}

/// A C library, with the Debian package that supplies it.
func library(_ name: String, debian package: String, pkgConfig: String? = nil) -> Target {
  .systemLibrary(
    name: name, path: "Sources/C/\(name)", pkgConfig: pkgConfig, providers: [.apt([package])])
}

func named(_ names: [String]) -> [Target.Dependency] {
  Set(names).sorted().map { .target(name: $0) }
}
