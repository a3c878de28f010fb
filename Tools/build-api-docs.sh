#!/bin/sh
# Builds the libraries' DocC catalogue into .build/Satchel.doccarchive. Any warning fails it.
# Usage: build-api-docs.sh MODULES, the folder with the built .swiftmodule files
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

toolchain=$(swiftc -print-target-info | jq -r .paths.runtimeResourcePath)/../../bin
target=$(swiftc -print-target-info | jq -r .target.triple)
headers="-Xcc -I/usr/include/libxml2"
for map in Sources/C/*/module.modulemap; do headers="$headers -Xcc -fmodule-map-file=$map"; done

mkdir "$work/parts" "$work/whole"
# Apps see the public types of Core and Format through the libraries.
for folder in Sources/Base/Core Sources/Base/Format Sources/Libraries/*; do
  case $folder in *.docc) continue ;; esac
  # shellcheck disable=SC2086 # $headers is several words.
  "$toolchain/swift-symbolgraph-extract" -module-name "Satchel${folder##*/}" -I "$1" $headers \
    -target "$target" -minimum-access-level public -skip-synthesized-members -skip-inherited-docs \
    -output-dir "$work/parts"
done

# DocC takes one module for each catalogue. As one, the libraries can link to each other.
jq --slurp '.[0] + {
  module: (.[0].module + {name: "Satchel"}),
  symbols: (map(.symbols[]) | unique_by(.identifier.precise)),
  relationships: (map(.relationships[]) | unique)
}' "$work"/parts/*.json >"$work/whole/Satchel.symbols.json"

"$toolchain/docc" convert Sources/Libraries/Satchel.docc --additional-symbol-graph-dir "$work/whole" \
  --fallback-bundle-identifier Satchel --output-path .build/Satchel.doccarchive --warnings-as-errors
echo "The catalogue is in .build/Satchel.doccarchive."
