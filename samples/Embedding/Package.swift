// swift-tools-version: 6.0
import PackageDescription

let parts = [
  "SatchelDepot", "SatchelDevice", "SatchelEvidence", "SatchelParity", "SatchelPhotos",
  "SatchelTables",
]

let package = Package(
  name: "Loop",
  // In your own app: .package(url: "<Satchel's git URL>", branch: "main")
  dependencies: [.package(name: "satchel", path: "../..")],
  targets: [
    .executableTarget(
      name: "Loop", dependencies: parts.map { .product(name: $0, package: "satchel") })
  ]
)
