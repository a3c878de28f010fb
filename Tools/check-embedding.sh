#!/bin/sh
# Builds and runs samples/Embedding as an outside app would: from a clone with no tags, by the
# dependency line that the manual gives. Then does the same with the examples of the DocC catalogue.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A repository of the working tree, so that what is not yet committed is checked too.
mkdir "$work/satchel" "$work/app"
tar -c --exclude .build Package.swift Sources Tests Tools samples | tar -x -C "$work/satchel"
git -C "$work/satchel" init --quiet --initial-branch main
git -C "$work/satchel" add .
git -C "$work/satchel" -c user.name=check -c user.email=check@localhost -c commit.gpgSign=false commit --quiet -m check

cp -r samples/Embedding/Sources "$work/app"
line=$(grep '^\.package(url: ' docs/embedding.md | sed "s|<Satchel's git URL>|file://$work/satchel|")
sed "s|\.package(name: \"satchel\", path: \"../..\")|$line|" \
  samples/Embedding/Package.swift >"$work/app/Package.swift"

# LANGUAGE: the blocks in that language, from the guides in the order of their list.
blocks() {
  catalogue=Sources/Libraries/Satchel.docc
  sed -n "s|^- <doc:\(.*\)>|$catalogue/\1.md|p" $catalogue/Satchel.md | xargs cat |
    awk -v start="\`\`\`$1" '/^```/ { inside = $0 == start; next } inside'
}
mkdir "$work/app/Sources/Guides"
blocks swift >"$work/app/Sources/Guides/main.swift"
cat >>"$work/app/Package.swift" <<'SWIFT'
let guideParts = ["SatchelDepot", "SatchelDevice", "SatchelForms", "SatchelQuestions", "SatchelXForms"]
package.targets.append(
  .executableTarget(name: "Guides", dependencies: guideParts.map { .product(name: $0, package: "satchel") }))
SWIFT
swift build --package-path "$work/app" --disable-dependency-cache --quiet

(cd samples && "$work/app/.build/debug/Loop" "$work/out") | tail -3 >"$work/output"
printf 'Accepted: 1\nState: SYNCED\nEvidence: verified\n' | diff - "$work/output"
(cd samples && "$work/app/.build/debug/Guides" "$work/guides") >"$work/output"
blocks text | diff - "$work/output"
echo "The outside package builds, does the loop, and prints what the guides show."
