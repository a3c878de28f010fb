#!/bin/sh
# Usage: cross.sh PACKAGE…
# On Debian 13, builds for arm64 against these packages, and packs the kit into .build.
set -eu
cd "$(dirname "$0")/../.."
Tools/need-packages.sh swiftlang libc6-dev g++ pkg-config qemu-user patchelf binutils-aarch64-linux-gnu

sdk=$PWD/.build/arm64/sdks/debian13.artifactbundle
root=$sdk/debian13/root
if [ "$(cat "$sdk/packages" 2>/dev/null)" != "$*" ]; then
  mkdir -p "$root"
  Tools/Kit/sysroot.sh "$root" "$@"
  echo "$*" >"$sdk/packages"
fi

cat >"$sdk/info.json" <<'JSON'
{"schemaVersion": "1.0", "artifacts": {"debian13": {"type": "swiftSDK", "version": "1", "variants": [{"path": "debian13"}]}}}
JSON
cat >"$sdk/debian13/swift-sdk.json" <<'JSON'
{"schemaVersion": "4.0", "targetTriples": {"aarch64-unknown-linux-gnu": {
  "sdkRootPath": "root", "toolsetPaths": ["toolset.json"],
  "swiftResourcesPath": "root/usr/libexec/swift/lib/swift",
  "swiftStaticResourcesPath": "root/usr/libexec/swift/lib/swift_static"}}}
JSON
echo '{"schemaVersion": "1.0", "swiftCompiler": {"extraCLIOptions": ["-use-ld=lld"]}}' >"$sdk/debian13/toolset.json"

PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_PATH=$root/usr/lib/aarch64-linux-gnu/pkgconfig \
  swift build -c release --static-swift-stdlib --product satchel --scratch-path .build/arm64 \
  --swift-sdks-path "${sdk%/*}" --swift-sdk debian13
SYSROOT=$root Tools/Kit/package.sh .build/arm64/release/satchel .build
